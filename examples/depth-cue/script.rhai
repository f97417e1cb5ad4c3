// The provider: every way to draw, best first. It runs after an edit, never for a camera move.
fn provide(request) {
    request.grids(#{ skip: request.visible, gradients: true })
}

// The selection: which of those that fit draws this frame. With no answer, the default chooses.
fn select(ready, frame) {
    if frame.selection == "phased" && frame.moving && !frame.settled { ready.len() - 1 }
}
