SETTINGS_FILES = ["defaults.env", "local.env"]
