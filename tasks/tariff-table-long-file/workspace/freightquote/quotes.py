from .tariffs import TARIFFS


class NoTariff(LookupError):
    """We do not carry this shipment."""


def find_tariff(depot, region, service, grams, shipped):
    for tariff in TARIFFS:
        route = tariff.year, tariff.depot, tariff.region, tariff.service
        if route == (shipped.year, depot, region, service) and tariff.over_g < grams <= tariff.up_to_g:
            return tariff
    raise NoTariff(f"{service} from {depot} to {region}, {grams} g, in {shipped.year}")


def quote(depot, region, service, grams, shipped):
    """The price in cents: base, plus each started kilogram, plus fuel on both, rounded half up."""
    tariff = find_tariff(depot, region, service, grams, shipped)
    net = tariff.base_cents + tariff.per_kg_cents * -(-grams // 1000)
    return net + (net * tariff.fuel_bp + 5000) // 10000
