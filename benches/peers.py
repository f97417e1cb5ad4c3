"""Times `dvr` beside `plain` and VTK's two mappers on one 8-bit NIfTI volume, and checks the pictures.

Needs the wheels vtk, nibabel and numpy; without a display, also Debian's libegl1 and
libgl1-mesa-dri. VTK's box ends at the outer voxel centres, so the volume needs an empty border.
Times are wall times per frame. Each round times every side once over the same poses.
"""

import argparse
import csv
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import vtk
from vtk.util import numpy_support

COLORS = ((0.9, 0.3, 0.1), (1.0, 1.0, 0.9))
# The values between which opacity rises, the opacity at the top, and whether it is lit.
CASES = {
    "surface": (40, 120, 0.6, True),
    "translucent": (40, 255, 0.02, True),
    "fog": (0, 255, 0.01, False),
    "sparse": (112, 125, 0.5, True),
}
MAPPERS = {"VTK GPU": vtk.vtkGPUVolumeRayCastMapper, "VTK CPU": vtk.vtkFixedPointVolumeRayCastMapper}
# VTK shades differently, so pictures are compared unlit. Its CPU mapper works in fixed point.
REQUIRED_DB = {"plain": 45.0, "VTK GPU": 45.0, "VTK CPU": 30.0}
STEP = 0.5
CONVERGED_STEP = 0.0625
OTHER_STEPS = (2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25)


@dataclass(frozen=True)
class Shot:
    """What every side draws."""

    low: float
    high: float
    top: float
    lit: bool
    size: int
    step: float = STEP

    def points(self) -> list[tuple[float, tuple[float, float, float], float]]:
        return list(zip((self.low, self.high), COLORS, (0.0, self.top), strict=True))


class Scan:
    def __init__(self, path: Path) -> None:
        image: Any = nibabel.load(path)
        self.path = path.resolve()
        self.voxels = np.asarray(image.dataobj)
        self.to_lps = np.diag([-1, -1, 1, 1]) @ image.affine
        self.spacing = np.linalg.norm(self.to_lps[:3, :3], axis=0)
        self.target = (self.to_lps @ [*((np.array(self.voxels.shape) - 1) / 2), 1])[:3]
        heading = np.array([0.6 * math.cos(0.3), -0.8 * math.cos(0.3), math.sin(0.3)])
        self.position = self.target + 2.2 * max(self.spacing * self.voxels.shape) * heading


class Vtk:
    def __init__(self, mapper: str, scan: Scan, shot: Shot, voxels: Any = None) -> None:
        image = voxels
        if not isinstance(image, vtk.vtkImageData):
            values = (scan.voxels if voxels is None else voxels).ravel(order="F")
            image = vtk.vtkImageData(dimensions=scan.voxels.shape, spacing=scan.spacing)
            image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(values, deep=True))
        placement = vtk.vtkMatrix4x4()
        placement.DeepCopy((scan.to_lps / [*scan.spacing, 1]).ravel())
        color, opacity = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
        for value, rgb, alpha in shot.points():
            color.AddRGBPoint(value, *rgb)
            opacity.AddPoint(value, alpha)
        look = vtk.vtkVolumeProperty()
        look.SetColor(color)
        look.SetScalarOpacity(opacity)
        look.SetScalarOpacityUnitDistance(scan.spacing.min())
        look.SetInterpolationTypeToLinear()
        look.SetShade(shot.lit)
        look.SetAmbient(0.25)
        look.SetDiffuse(0.75)
        look.SetSpecular(0.2)
        look.SetSpecularPower(32)
        caster = MAPPERS[mapper](
            auto_adjust_sample_distances=False, sample_distance=shot.step * scan.spacing.min()
        )
        caster.SetInputData(image)

        self.renderer = vtk.vtkRenderer()
        self.renderer.AddVolume(vtk.vtkVolume(mapper=caster, property=look, user_matrix=placement))
        camera = self.renderer.GetActiveCamera()
        camera.SetPosition(scan.position)
        camera.SetFocalPoint(scan.target)
        camera.SetViewUp(0, 0, 1)
        camera.SetViewAngle(30)
        self.size = shot.size
        self.window = vtk.vtkRenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetMultiSamples(0)
        self.window.SetSize(shot.size, shot.size)
        self.window.AddRenderer(self.renderer)
        self.draw()

    def draw(self) -> float:
        self.renderer.ResetCameraClippingRange()
        start = time.perf_counter()
        self.window.Render()
        self.window.WaitForCompletion()
        return (time.perf_counter() - start) * 1e3

    def orbit_ms(self, poses: int) -> float:
        times = []
        for _ in range(poses):
            times.append(self.draw())
            self.renderer.GetActiveCamera().Azimuth(360 / poses)
        return statistics.fmean(times)

    def picture(self) -> Any:
        pixels = vtk.vtkUnsignedCharArray()
        self.window.GetPixelData(0, 0, self.size - 1, self.size - 1, 0, pixels, 0)
        return numpy_support.vtk_to_numpy(pixels).reshape(self.size, self.size, 3)[::-1] / 255


class Voxbench:
    def __init__(self, program: Path, scan: Scan) -> None:
        self.program, self.scan = program, scan

    def run(self, folder: Path, sides: dict[str, tuple[str, Shot]], poses: int, *arguments: Any) -> None:
        camera = {"position": self.scan.position.tolist(), "target": self.scan.target.tolist(), "fov": 30}
        viewports = {
            name: {
                "type": render_type,
                "size": [shot.size, shot.size],
                "camera": {**camera, "up": [0, 0, 1]},
                "transfer": {"points": [{"value": v, "color": c, "opacity": o} for v, c, o in shot.points()]},
                "params": {"lighting": shot.lit, "step": shot.step},
            }
            for name, (render_type, shot) in sides.items()
        }
        scene = {
            "volumes": {"volume": {"path": str(self.scan.path)}},
            "viewports": viewports,
            "timeline": {"frames": poses + 1, "events": [{"until": poses, "orbit": 360}]},
        }
        (folder / "scene.yaml").write_text(json.dumps(scene))
        command = [self.program, arguments[0], folder / "scene.yaml", *arguments[1:]]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def picture(self, shot: Shot, render_type: str = "dvr") -> Any:
        """In 8 bits, like VTK's."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.run(folder, {"main": (render_type, shot)}, 1, "render", "-o", folder / "picture.npy")
            return np.round(np.load(folder / "picture.npy")[:, :, :3].clip(0, 1) * 255) / 255

    def orbit_ms(self, sides: dict[str, tuple[str, Shot]], poses: int) -> dict[str, float]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.run(folder, sides, poses, "replay", "--warmup", "0", "-o", folder / "run")
            rows = list(csv.DictReader((folder / "run/frames.csv").read_text().splitlines()))
        # Frame 0 uploads and builds helper grids, as VTK's untimed first frame does.
        rows = [row for row in rows if row["frame"] != "0"]
        return {
            side: statistics.fmean(float(row["wall_ms"]) for row in rows if row["viewport"] == side)
            for side in sides
        }


def psnr(a: Any, b: Any) -> float:
    squared = float(np.mean((a - b) ** 2))
    return -10 * math.log10(squared) if squared else math.inf


def agreement(ours: Voxbench, shot: Shot) -> dict[str, float]:
    scan, unlit = ours.scan, replace(shot, lit=False)
    picture = ours.picture(unlit)
    # Given 8-bit voxels, the GPU mapper on a software driver is as far as 33 dB from its own picture of floats.
    floats = scan.voxels.astype(np.float32)
    gpu, cpu = Vtk("VTK GPU", scan, unlit, floats).picture(), Vtk("VTK CPU", scan, unlit).picture()
    print(f"VTK's mappers are within {psnr(gpu, cpu):.1f} dB of each other")
    return {
        "plain": psnr(ours.picture(shot), ours.picture(shot, "plain")),
        "VTK GPU": psnr(picture, gpu),
        "VTK CPU": psnr(picture, cpu),
    }


def step_of_equal_error(ours: Voxbench, shot: Shot) -> float:
    """The longest step at which we are as near to our converged picture as the CPU mapper is to its own."""
    converged = replace(shot, step=CONVERGED_STEP)
    theirs = psnr(*(Vtk("VTK CPU", ours.scan, each).picture() for each in (shot, converged)))
    truth = ours.picture(converged)
    enough = (step for step in OTHER_STEPS if psnr(ours.picture(replace(shot, step=step)), truth) >= theirs)
    return next(enough, CONVERGED_STEP)


def first_picture_ms(ours: Voxbench, shot: Shot) -> dict[str, float]:
    """Ours is the whole process; VTK's leaves out starting Python and importing it."""
    start = time.perf_counter()
    ours.picture(shot)
    times = {"dvr": (time.perf_counter() - start) * 1e3}
    for mapper in MAPPERS:
        start = time.perf_counter()
        reader = vtk.vtkNIFTIImageReader(file_name=str(ours.scan.path))
        reader.Update()
        Vtk(mapper, ours.scan, shot, reader.GetOutput()).picture()
        times[mapper] = (time.perf_counter() - start) * 1e3
    return times


def report(title: str, rounds: list[dict[str, float]], peer: str, side: str = "dvr") -> float:
    ratios = [times[peer] / times[side] for times in rounds]
    theirs, ours = (statistics.median(times[name] for times in rounds) for name in (peer, side))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(
        f"{title:30} {peer:8} {theirs:8.1f} ms  dvr {ours:7.1f} ms  {theirs / ours:6.2f} ({spread})",
        flush=True,
    )
    return theirs / ours


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("volume", type=Path)
    parser.add_argument("--voxbench", type=Path, default=Path("target/release/voxbench"))
    parser.add_argument("--size", type=int, default=256, help="the picture's width and height")
    parser.add_argument("--poses", type=int, default=24)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")

    ours = Voxbench(arguments.voxbench, Scan(arguments.volume))
    ratios: dict[str, list[float]] = {}
    agrees = True
    for name, case in CASES.items():
        shot = Shot(*case, size=arguments.size)
        decibels = agreement(ours, shot)
        print(f"{name}: dvr is within", ", ".join(f"{db:.1f} dB of {peer}" for peer, db in decibels.items()))
        agrees &= all(decibels[peer] >= REQUIRED_DB[peer] for peer in decibels)
        equal = replace(shot, step=step_of_equal_error(ours, shot))
        sides = {"plain": ("plain", shot), "dvr": ("dvr", shot), "equal": ("dvr", equal)}
        peers = {mapper: Vtk(mapper, ours.scan, shot) for mapper in MAPPERS}
        rounds = [
            ours.orbit_ms(sides, arguments.poses)
            | {mapper: peer.orbit_ms(arguments.poses) for mapper, peer in peers.items()}
            for _ in range(arguments.rounds)
        ]
        for peer in REQUIRED_DB:
            ratios.setdefault(peer, []).append(report(f"{name}, same step", rounds, peer))
        title = f"{name}, equal error at {equal.step}"
        ratios.setdefault("VTK CPU at equal error", []).append(report(title, rounds, "VTK CPU", "equal"))
        rounds = [first_picture_ms(ours, shot) for _ in range(arguments.rounds)]
        for mapper in MAPPERS:
            title = f"{name}, first picture"
            ratios.setdefault(f"{mapper}, first picture", []).append(report(title, rounds, mapper))
    for peer, each in ratios.items():
        print(f"geometric mean against {peer}: {statistics.geometric_mean(each):.2f}")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
