from .errors import Declined


def renew(pay, subscription_id, period, amount, currency, cards):
    """Try the saved cards in order. If all are declined, the last decline is raised."""
    declined = Declined("no_card")
    for card in cards:
        try:
            return pay(f"{subscription_id}/{period}", amount, currency, card)
        except Declined as exc:
            declined = exc
    raise declined
