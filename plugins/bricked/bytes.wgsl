// Three bytes in a word, as `packed` in pages.rs puts them.

fn unpacked(word: u32) -> vec3u {
    return (vec3u(word) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
}
