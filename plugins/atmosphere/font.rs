//! The few characters that the axes are labelled with, 5 by 7 dots each.

const CHARACTERS: &str = "0123456789.NSEWhPa";
const ROWS: [&str; 7] = [
    " ###    #    ###   ###     #  #####   ##  #####  ###   ###        #   #  #### ##### #   # #     ####       ",
    "#   #  ##   #   # #   #   ##  #      #        # #   # #   #       ##  # #     #     #   # #     #   #      ",
    "#   #   #       #     #  # #  ####  #        #  #   # #   #       ##  # #     #     #   # ####  #   #  ### ",
    "#   #   #      #    ##  #  #      # ####     #   ###   ####       # # #  ###  ####  # # # #   # ####      #",
    "#   #   #     #       # #####     # #   #   #   #   #     #       #  ##     # #     # # # #   # #      ####",
    "#   #   #    #    #   #    #  #   # #   #   #   #   #    #   ##   #  ##     # #     ## ## #   # #     #   #",
    " ###   ###  #####  ###     #   ###   ###    #    ###   ##    ##   #   # ####  ##### #   # #   # #      ####",
];
const ADVANCE: usize = 6;

/// A byte for each column of dots, with the top one as its lowest bit. Other characters are blank.
pub fn columns(text: &str) -> Vec<u8> {
    let column = |at: usize| {
        ROWS.iter().rev().fold(0, |bits, row| bits << 1 | u8::from(row.as_bytes().get(at) == Some(&b'#')))
    };
    let of_character = |character| {
        let first = CHARACTERS.find(character).map(|place| place * ADVANCE);
        (0..ADVANCE).map(move |offset| first.map_or(0, |first| column(first + offset)))
    };
    text.chars().flat_map(of_character).collect()
}
