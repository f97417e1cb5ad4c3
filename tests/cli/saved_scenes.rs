//! Scenes as editors and people save them.

use crate::program::{SLAB, slab};

#[test]
fn every_spelling_gives_the_clean_scenes_picture_and_budget() {
    let clean = format!("{SLAB}device: {{budget: 512 MiB}}\n");
    let bench = slab("");
    bench.write("Müller 頭/my slab.NPY", std::fs::read(bench.path("slab.npy")).unwrap());
    let outcome = |name: &str, text: &str| {
        bench.write(name, text);
        bench.run(&format!("render {name} -o out.npy")).succeeds();
        bench.run(&format!("replay {name} -o {name}.run")).succeeds();
        (bench.npy("out.npy"), bench.csv(&format!("{name}.run/frames.csv"))[0]["budget_bytes"].clone())
    };
    let expected = outcome("clean.yaml", &clean);
    assert_eq!(expected.1, (512 << 20).to_string());
    let from_windows = format!("\u{feff}{}", clean.replace('\n', " \r\n"));
    let renamed = clean.replace("slab.npy", "Müller 頭/my slab.NPY").replace("slab:", "Würfel 1:");
    let numbers =
        clean.replace("512 MiB", "512MiB").replace("0.5,", "5e-1,").replace("unit: 32", "unit: 3.2E+1");
    for (name, text) in [("WINDOWS.YML", from_windows), ("größe.yaml", renamed), ("numbers.yaml", numbers)]
    {
        assert_eq!(outcome(name, &text), expected, "{name}");
    }
    assert_eq!(outcome("decimal.yaml", &clean.replace("MiB", "MB")).1, "512000000");
}

#[test]
fn what_an_editor_does_not_show_is_named_as_the_cause() {
    let bench = slab("");
    let utf16: Vec<u8> = format!("\u{feff}{SLAB}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    bench.write("wide.yaml", utf16);
    bench.run("check wide.yaml").fails(2, &["wide.yaml", "UTF-8"]);
    bench.write("pasted.yaml", format!("{SLAB}device:\u{a0}{{budget: 1 GiB}}\n"));
    bench.run("check pasted.yaml").fails(2, &["pasted.yaml:10", "no-break space"]);
}
