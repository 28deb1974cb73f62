def retry(operation, *, delays, retry_on, sleep, on_retry=None):
    """Call operation(), trying again after each of the delays while it raises retry_on."""
    for delay in delays:
        try:
            return operation()
        except retry_on as error:
            if on_retry is not None:
                on_retry(error)
            sleep(delay)
    return operation()
