"""Running episodes on a Dask cluster."""
