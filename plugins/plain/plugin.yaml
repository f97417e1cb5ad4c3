version: 1
description: The textbook march, as a baseline, with early termination and no skipping
marches: true
