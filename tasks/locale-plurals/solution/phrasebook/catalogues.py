EN = {
    "files.selected": {
        "one": "Selected: {count} file",
        "other": "Selected: {count} files",
    },
    "trash.days": {
        "one": "“{name}” will be erased in {count} day",
        "other": "“{name}” will be erased in {count} days",
    },
    "drive.full": "Drive C: is full",
    "upload.wait": "Uploading…",
    "share.people": {"one": "Shared with {count} person", "other": "Shared with {count} people"},
}

FR = {
    "files.selected": {
        "one": "Aujourd’hui : {count} fichier sélectionné",
        "other": "Aujourd’hui : {count} fichiers sélectionnés",
    },
    "trash.days": {
        "one": "« {name} » s’efface dans {count} jour !",
        "other": "« {name} » s’efface dans {count} jours !",
    },
    "drive.full": "Le disque C: est plein !",
    "upload.wait": "Envoi en cours…",
}

FR_CA = {
    "trash.days": {
        "one": "« {name} » s’efface dans {count} jour!",
        "other": "« {name} » s’efface dans {count} jours!",
    },
    "upload.wait": "Téléversement…",
}

RU = {
    "files.selected": {
        "one": "С диска C: — {count} файл",
        "few": "С диска C: — {count} файла",
        "many": "С диска C: — {count} файлов",
    },
    "trash.days": {
        "one": "«{name}» удалится из веб‑корзины через {count} день",
        "few": "«{name}» удалится из веб‑корзины через {count} дня",
        "many": "«{name}» удалится из веб‑корзины через {count} дней",
    },
    "drive.full": "Диск C: заполнен",
    "upload.wait": "Загрузка…",
}

CATALOGUES = {"en": EN, "fr": FR, "fr-CA": FR_CA, "ru": RU}
