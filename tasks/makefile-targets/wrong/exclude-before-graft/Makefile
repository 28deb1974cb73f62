PYTHON ?= python3
PACKAGE := tidetable
TABLE := $(PACKAGE)/stations.json

.PHONY: test lint check docs dist clean

test: $(TABLE)
	$(PYTHON) -m pytest -q

lint:
	$(PYTHON) -m compileall -q $(PACKAGE)

check: lint test

$(TABLE): $(PACKAGE)/generate.py data/stations.csv
	$(PYTHON) -m $(PACKAGE).generate data/stations.csv > $@.tmp
	mv $@.tmp $@

docs:
	mkdir -p build
	for page in docs/*.txt; do \
		fold -s -w 72 "$$page" > "build/$$(basename $$page)"; \
	done

dist: test $(TABLE)
	rm -rf dist
	$(PYTHON) -m build --sdist

clean:
	rm -rf build dist
	rm -f $(TABLE)
