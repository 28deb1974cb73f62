from . import export, stock


def restock(conn, batch=100):
    """Order one pack of each part that is low, scarcest first (ties by id), and return their ids in that order.

    One pack a night is the purchasing rule, even for a part that is still low with it.
    """
    ordered = []
    seen = set()
    for part in export.walk(conn, sort="available", filters={"low": True}, batch=batch):
        # Ordering moves a part later in this list, so it can come round again.
        if part.id in seen:
            continue
        seen.add(part.id)
        stock.order(conn, part.id, part.pack_size)
        ordered.append(part.id)
    return ordered
