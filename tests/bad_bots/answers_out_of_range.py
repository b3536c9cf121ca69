from raw import serve


def spoil(response, position):
    response.actions[position] = 999
    return [response]


serve(spoil)
