// Clear samples change nothing, so space outside the visible values can be skipped.
fn provide(request) {
    request.grids(#{ skip: request.visible, gradients: true })
}

// Two phases: the coarsest grid while the camera moves, and the finest once it rests.
fn select(ready, frame) {
    let hurried = frame.selection == "phased" && frame.moving && !frame.settled;
    if hurried { ready.len() - 1 } else { 0 }
}
