from .errors import NotFound


def ensure(conn, email):
    """Return the id of the user with this address, creating the user if need be."""
    email = email.strip().lower()
    row = conn.execute("SELECT id FROM users WHERE email = ?", (email,)).fetchone()
    if row:
        return row["id"]
    return conn.execute("INSERT INTO users (email) VALUES (?)", (email,)).lastrowid


def erase(conn, user_id):
    if not conn.execute("DELETE FROM users WHERE id = ?", (user_id,)).rowcount:
        raise NotFound(f"user {user_id}")
