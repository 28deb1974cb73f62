BUNDLE_FOLDER = "_bundled"
