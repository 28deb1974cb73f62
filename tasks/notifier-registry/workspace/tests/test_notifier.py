from notifier import Alert, broadcast, parse_subscriptions


def test_broadcast_to_a_subscription_file():
	sent = []
	subscriptions = parse_subscriptions("# on call\nemail ops@example.com\nsms +15555550100\n")
	problems = broadcast(lambda *call: sent.append(call), subscriptions, Alert("Disk", "91% full"))
	assert problems == []
	assert [channel for channel, _ in sent] == ["email", "sms"]
