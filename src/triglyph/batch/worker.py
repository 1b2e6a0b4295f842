"""A worker process: it reads jobs from its standard input and answers on its standard output."""

import os
import pickle
import queue
import threading
from typing import BinaryIO

from triglyph.batch.tasks import perform
from triglyph.formats.images.quiet import quiet_decoders


@quiet_decoders()
def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a library prints must not be taken for an answer
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def send(message: bytes) -> None:
        try:
            answers.write(message)
            answers.flush()
        except BrokenPipeError:  # the parent was killed
            os._exit(0)

    while True:
        try:
            job, task = pickle.loads(inbox.get())
            task.progress = lambda done, count: send(pickle.dumps((done, count)))
            answer = pickle.dumps(perform(job, task))
        except Exception as error:
            answer = pickle.dumps(error)
        send(answer)


def _listen(requests: BinaryIO, inbox: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, even by a kill, and then so must this process, even in mid-job."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)
