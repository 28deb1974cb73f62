EN = {
    "files.selected": "Selected: {count} files",
    "trash.days": "“{name}” will be erased in {count} days",
    "drive.full": "Drive C: is full",
    "upload.wait": "Uploading…",
    "share.people": {"one": "Shared with {count} person", "other": "Shared with {count} people"},
}

FR = {
    "files.selected": "Aujourd’hui : {count} fichiers sélectionnés",
    "trash.days": "« {name} » s’efface dans {count} jours !",
    "drive.full": "Le disque C: est plein !",
    "upload.wait": "Envoi en cours…",
}

FR_CA = {
    "trash.days": "« {name} » s’efface dans {count} jours!",
    "upload.wait": "Téléversement…",
}

RU = {
    "files.selected": "С диска C: — {count} файлов",
    "trash.days": "«{name}» удалится из веб‑корзины через {count} дней",
    "drive.full": "Диск C: заполнен",
    "upload.wait": "Загрузка…",
}

CATALOGUES = {"en": EN, "fr": FR, "fr-CA": FR_CA, "ru": RU}
