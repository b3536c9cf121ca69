from raw import serve


def spoil(response, position):
    del response.actions[:1]
    return [response]


serve(spoil)
