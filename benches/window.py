"""Times the real window on a virtual display: its start, its cost at rest, and its answer to a key.

Usage: python3 benches/window.py target/release/voxbench    (needs Xvfb and xdotool)
"""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

WIDTH, HEIGHT = 1280, 720
REPEATS = 7
IDLE_SECONDS = 10
SCENE = """\
volumes: {head: {generate: phantom, dims: [128, 128, 128]}}
viewports: {main: {params: {step: STEP, skip: false}, transfer: {points: [{value: 0, opacity: 0.001}]}}}
timeline: {frames: 100000, events: [{until: 100000, orbit: 100000}]}
"""


def seconds_until(holds: Callable[[], bool]) -> float:
    start = time.perf_counter()
    while not holds():
        if time.perf_counter() - start > 60:
            raise TimeoutError("the window did not change")
        time.sleep(0.002)
    return time.perf_counter() - start


@contextmanager
def running(*command: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def xdotool(words: str) -> None:
    subprocess.run(["xdotool", *words.split()], check=True)


def report(what: str, seconds: list[float]) -> None:
    low, middle, high = (1e3 * pick(seconds) for pick in (min, statistics.median, max))
    print(f"{what}: {middle:.0f} ms ({low:.0f} to {high:.0f})")


def measure(voxbench: str, folder: Path, screen: mmap.mmap) -> None:
    def menu_row() -> bytes:
        start = len(screen) - 4 * WIDTH * (HEIGHT - 14)
        return screen[start : start + 4 * 150]

    def has_menus() -> bool:
        return len(set(menu_row())) > 8

    def answer_to(key: str) -> float:
        row = menu_row()
        xdotool(f"key --delay 0 {key}")
        return seconds_until(lambda: menu_row() != row)

    @contextmanager
    def window(step: float | None) -> Iterator[tuple[int, float]]:
        seconds_until(lambda: not has_menus())
        scene = folder / "scene.yaml"
        scene.write_text(SCENE.replace("STEP", str(step)))
        with running(voxbench, *([str(scene)] if step else [])) as process:
            yield process.pid, seconds_until(has_menus)

    starts = []
    for _ in range(REPEATS):
        with window(None) as (_, seconds):
            starts.append(seconds)
    report("Launch to the drawn window", starts)

    with window(4) as (pid, _):
        time.sleep(IDLE_SECONDS)
        before = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        print(f"At rest: {100 * (cpu_seconds(pid) - before) / IDLE_SECONDS:.1f}% of a core")

    with window(0.01):
        xdotool("search --onlyvisible --name voxbench windowfocus --sync key space")
        answers = []
        # The help sheet dims the menus, and Escape brings them back.
        for key in ["F1", "Escape"] * REPEATS:
            time.sleep(1.5)
            answers.append(answer_to(key))
        report("Key to the changed pixel, while slow frames play", answers)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        options = f"-displayfd 1 -noreset -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir".split()
        with running("Xvfb", *options, name) as display:
            assert display.stdout is not None
            os.environ.pop("WAYLAND_DISPLAY", None)
            os.environ.update(DISPLAY=f":{int(display.stdout.readline())}", VOXBENCH_HOME=name)
            with Path(name, "Xvfb_screen0").open("rb") as file:
                measure(sys.argv[1], Path(name), mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))


if __name__ == "__main__":
    main()
