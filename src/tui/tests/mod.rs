//! Journeys: keys go to the real screen and worker, and the test looks at the screen and the disk.

#![cfg(unix)]

mod agent_shelves;
mod arranging;
mod browsing;
mod changing;
mod deciding;
mod following;
mod journey;
mod loading;
mod machines;
mod manual;
mod moving;
mod other_tabs;
mod packs;
mod pictures;
mod svg;
