"""Runs a script in both libraries, and judges where they differ.

A script is a generator over a library and a seeded `Random`. It yields a `Step` for each thing it
observes. Each run has a process of its own, because HDF5 damages the heap on some valid calls.
"""

import faulthandler
import os
import pickle
import signal
import tempfile
import traceback
from collections import Counter
from random import Random
from typing import NamedTuple

from library import HDF5, OURS

ROUNDS = int(os.environ.get("H5SLAB_DIFFERENTIAL_ROUNDS", "1"))
NO_MODEL = "no model"


class Step(NamedTuple):
    call: str
    result: object
    # What the model says. Without a model, the libraries must agree.
    right: object = NO_MODEL
    # The heading in docs/compatibility.md that allows them not to.
    known: str | None = None
    # Whether later steps can still be compared after a difference in this one.
    harmless: bool = False


def transcript(library, script, seed):
    """The steps of one run, and why it ended early, if it did."""
    with tempfile.TemporaryFile(buffering=0) as log:
        child = os.fork()
        if child == 0:
            try:
                faulthandler.disable()
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                signal.alarm(60)
                for step in script(library, Random(seed)):
                    log.write(pickle.dumps(step))
            except BaseException:
                log.write(pickle.dumps(traceback.format_exc(limit=-3)))
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        end, steps = log.tell(), []
        log.seek(0)
        while log.tell() < end:
            steps.append(pickle.load(log))
    if steps and isinstance(steps[-1], str):
        return steps[:-1], steps[-1]
    return steps, f"signal {os.WTERMSIG(status)}" if status else None


def first_fault(script, seed, tally):
    ours, our_end = transcript(OURS, script, seed)
    theirs, _ = transcript(HDF5, script, seed)

    def report(index, complaint):
        history = [
            step.call for step in ours[:index] if step.right == NO_MODEL and not step.harmless
        ]
        return "\n    ".join([f"seed {seed}: {complaint}", *history])

    for index, step in enumerate(ours):
        other = theirs[index] if index < len(theirs) else None
        if other and other.call != step.call:
            other, theirs = None, []
        answers = f"{step.call} gives {step.result}; HDF5 {other.result if other else 'is out'}"
        tally["steps"] += 1
        if step.right != NO_MODEL and step.result != step.right:
            return report(index, f"{answers}; right is {step.right}")
        if other is None:
            continue
        if step.result == other.result:
            tally["agreed"] += 1
            continue
        if step.right == NO_MODEL and not step.known:
            return report(index, answers)
        tally[step.known or "HDF5 is wrong"] += 1
        if not step.harmless:
            theirs = []
    return our_end and report(len(ours), f"ended by {our_end}")


def compare(script, seeds, steps_per_seed):
    """Fails on any fault of ours, and if too little was compared for a pass to mean much."""
    tally, seeds = Counter(), seeds * ROUNDS
    faults = [fault for seed in range(seeds) if (fault := first_fault(script, seed, tally))]
    print(dict(tally))
    assert not faults, f"{len(faults)} of {seeds} seeds:\n" + "\n".join(sorted(faults, key=len)[:8])
    assert tally["steps"] >= seeds * steps_per_seed
    assert tally["agreed"] >= 0.7 * tally["steps"]
