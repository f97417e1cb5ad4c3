version: 1
description: Label maps as a headset draws them, with few steps, small textures and coarse skipping
extends: labels
defaults: {step: 2, jitter: true, stop_alpha: 0.98, smooth: false, precision: low, block: 8}
profiles: [low-tablet]
