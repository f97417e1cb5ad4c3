// Direct volume rendering is the shared march with every hook at its default.
#import voxbench::draw::draw
#import voxbench::tiles::Invocation

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
