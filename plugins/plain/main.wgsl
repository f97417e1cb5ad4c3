// The textbook march: a fixed step, early termination, central differences for visible samples.
#define ONE_SAMPLE_PER_TURN
#import voxbench::draw::draw
#import voxbench::tiles::Invocation

@compute @workgroup_size(64)
fn main(at: Invocation) {
    draw(at);
}
