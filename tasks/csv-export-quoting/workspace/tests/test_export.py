from catalogue.export import export

ROWS = [{"sku": 7, "name": "Bolt, M6"}, {"sku": 8}]


def test_sheet():
    assert export(ROWS, ["sku", "name"]) == 'sku,name\r\n7,"Bolt, M6"\r\n8,\r\n'


def test_loader():
    assert export(ROWS, ["sku", "name"], "loader") == '"sku","name"\n7,"Bolt, M6"\n8,\\N\n'
