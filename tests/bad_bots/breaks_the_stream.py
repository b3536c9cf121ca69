from raw import serve


def spoil(response, position):
    raise RuntimeError("the handler gave up")


serve(spoil)
