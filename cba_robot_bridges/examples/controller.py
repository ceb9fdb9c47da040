"""A robot's controller, for CPython and MicroPython. Put your robot into sense() and motors()."""


import json, select, socket, sys, time

HOST, PORT = '127.0.0.1', int(sys.argv[1]) if sys.argv[1:] else 9101
TOKEN = None  # On a network, set HOST to '0.0.0.0', and this to the bridge's token.
WHEELS, DURATION = {'forward': (1, 1), 'turn_left': (-1, 1), 'turn_right': (1, -1)}, 0.5
ticks = getattr(time, 'ticks_ms', lambda: time.monotonic() * 1000)
age = lambda then: getattr(time, 'ticks_diff', lambda a, b: a - b)(ticks(), then) / 1000

def sense():
    return {'front': 1.2, 'side': 'left', 'bumped': False}

def motors(left, right):
    print('motors', left, right)

def serve(link):
    send = lambda **message: link.send(json.dumps(message).encode() + b'\n')
    pending, act, trusted, heard, began = b'', None, TOKEN is None, ticks(), ticks()
    (poll := select.poll()).register(link, select.POLLIN)
    while age(heard) < 1 and len(pending) < 4096:  # The watchdog: a bridge pings all the time.
        if poll.poll(50):
            if not (data := link.recv(512)):
                return
            *lines, pending = (pending + data).split(b'\n')
            for message in map(json.loads, lines):
                if not (trusted := trusted or message['token'] == TOKEN):
                    return
                heard, kind = ticks(), message['type']
                if kind == 'act':
                    act, began = message, ticks()
                    motors(*WHEELS[act['action']])
                elif kind == 'stop':
                    act = None
                    motors(0, 0)
                if kind in ('ping', 'stop'):
                    send(type='pong' if kind == 'ping' else 'stopped')
        if act and age(began) >= min(DURATION, act['timeout']):
            motors(0, 0)
            send(type='done', id=act['id'], ok=act['timeout'] >= DURATION)
            act = None
        if trusted and not act:
            send(type='state', features=sense())

server = socket.socket()
server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
server.bind(socket.getaddrinfo(HOST, PORT)[0][-1])
server.listen(1)
while True:
    (link := server.accept()[0]).settimeout(0.5)
    try:
        serve(link)
    except Exception as error:
        print('hanging up:', repr(error))
    finally:
        motors(0, 0)
        link.close()
