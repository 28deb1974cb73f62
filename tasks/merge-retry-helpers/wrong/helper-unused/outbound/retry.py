def retry(operation, *, delays, retry_on, sleep, on_retry=None):
    for delay in delays:
        try:
            return operation()
        except retry_on as error:
            if on_retry is not None:
                on_retry(error)
            sleep(delay)
    return operation()
