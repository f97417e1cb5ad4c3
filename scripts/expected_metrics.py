# mypy: allow-untyped-calls
"""Prints what scikit-image and flip-evaluator make of the pictures in tests/compare/metrics.rs."""

import flip_evaluator
import numpy as np
from numpy.typing import NDArray
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

WIDTH, HEIGHT = 53, 37
PROBES = [(0, 0), (20, 11), (52, 36)]


def picture(name: str) -> NDArray[np.float32]:
    y, x, c = np.mgrid[:HEIGHT, :WIDTH, :3]
    ramp = (3 * x + 2 * y + 11 * c * c) % 256
    levels = {
        "ramp": ramp,
        "grainy": (ramp + (x * x + 7 * y * x + 5 * c) % 13) % 256,
        "checks": 255 * ((x // 5 + y // 3 + c // 2) % 2),
        "moved": 255 * (((x + 1) // 5 + y // 3 + c // 2) % 2),
        "dark": (x + y + c) % 9,
        "green": 255 * (c == 1),
        "blue": 255 * (c == 2),
    }[name]
    return np.asarray(levels / 255, dtype=np.float32)


for first, second in [
    ("ramp", "grainy"),
    ("checks", "moved"),
    ("ramp", "checks"),
    ("dark", "ramp"),
    ("green", "blue"),
]:
    a, b = picture(first), picture(second)
    psnr = peak_signal_noise_ratio(a, b, data_range=1)
    ssim = structural_similarity(a.astype(float), b.astype(float), data_range=1, channel_axis=2)
    errors, mean, _ = flip_evaluator.evaluate(a, b, "LDR", applyMagma=False)
    probes = ", ".join(f"{errors[y, x, 0]:.6f}" for x, y in PROBES)
    print(f'("{first}", "{second}", {psnr:.6f}, {ssim:.9f}, {mean:.6f}, [{probes}]),')
