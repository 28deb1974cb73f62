SMS_LIMIT = 160


def email_payload(address, alert):
	return {"to": address, "subject": f"[{alert.severity.upper()}] {alert.title}", "text": alert.body}


def sms_payload(address, alert):
	text = f"{alert.title}: {alert.body}"
	if len(text) > SMS_LIMIT:
		text = text[: SMS_LIMIT - 3] + "..."
	return {"number": address, "text": text}


def webhook_payload(address, alert):
	return {"url": address, "json": {"title": alert.title, "body": alert.body, "severity": alert.severity}}
