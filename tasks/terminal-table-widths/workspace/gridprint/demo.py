from .records import from_records
from .styles import paint

SITES = [
    {"site": "東京　ＨＱ", "status": paint("up", "green"), "racks": 12},
    {"site": "Zürich", "status": paint("degraded since 09:00", "bold", "amber"), "racks": 4},
    {"site": "Zürich lab", "status": "[1;31mdown, no route[m", "racks": None},
    {"site": "กรุงเทพ", "status": "10 km link", "racks": 7},
]

if __name__ == "__main__":
    print("\n".join(from_records(SITES, title="拠点 status", max_width=38).render()))
