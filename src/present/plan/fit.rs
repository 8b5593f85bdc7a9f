//! What `fit` says when its lines are not enough.

use crate::agent::claude::settings::FRACTION;
use crate::plan::fit::Fit;
use crate::words::some_of;
use crate::words::{thousands, tokens};

impl Fit {
    /// What is left to do. Empty if everything fits.
    pub fn remarks(&self) -> Vec<String> {
        if self.over == 0 {
            return Vec::new();
        }
        let mut remarks = vec![format!(
            "Unused skills cannot make enough room: {} chars are still over.",
            thousands(self.over)
        )];
        if !self.still_dropped.is_empty() {
            remarks.push(format!(
                "Not won back: the description of {}.",
                some_of(&self.still_dropped)
            ));
        }
        if self.too_early {
            remarks.push(
                "The history is too short to call any skill unused. \
                 The review lets you decide for yourself."
                    .to_owned(),
            );
        }
        if let Some(raise) = self.raise {
            remarks.push(format!(
                "{FRACTION} {} would fit the rest, for {} more tokens in every session.",
                raise.fraction,
                tokens(raise.tokens)
            ));
        }
        if !self.shorten.is_empty() {
            let longest: Vec<String> = self
                .shorten
                .iter()
                .map(|long| format!("{} ({})", long.name, thousands(long.width)))
                .collect();
            remarks.push(format!("Most worth shortening: {}.", longest.join(", ")));
        }
        remarks
    }
}
