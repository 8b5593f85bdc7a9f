//! Tells pasted text from typing, where the terminal sends both as keys, as on Windows. Otherwise
//! each `a` in the text would archive a skill.

use crossterm::event::{Event, KeyCode};
use std::time::Duration;

/// Keys that follow each other as closely as this were not typed. A held key repeats every 30 ms.
pub const LONGEST_GAP: Duration = Duration::from_millis(10);

/// Makes one paste of the keys in a `burst` of input, if they hold more than one character.
pub fn recognise(mut burst: Vec<Event>) -> Vec<Event> {
    let text: String = burst.iter().filter_map(character).collect();
    if text.chars().count() > 1 {
        burst.retain(|input| !input.is_key());
        burst.push(Event::Paste(text));
    }
    burst
}

fn character(input: &Event) -> Option<char> {
    match input.as_key_press_event()?.code {
        KeyCode::Char(character) => Some(character),
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crossterm::event::{KeyEvent, KeyEventKind, KeyModifiers};

    fn pressed_and_released(codes: &[KeyCode]) -> Vec<Event> {
        let mut events = Vec::new();
        for &code in codes {
            for kind in [KeyEventKind::Press, KeyEventKind::Release] {
                let key = KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind);
                events.push(Event::Key(key));
            }
        }
        events
    }

    #[test]
    fn characters_that_arrive_together_are_text_and_no_commands() {
        let burst = pressed_and_released(&[KeyCode::Char('a'), KeyCode::Char('y'), KeyCode::Enter]);
        assert_eq!(recognise(burst), [Event::Paste("ay\n".into())]);
    }

    #[test]
    fn one_character_or_a_run_of_arrows_stays_keys() {
        for codes in [&[KeyCode::Char('a')][..], &[KeyCode::Down; 3]] {
            let burst = pressed_and_released(codes);
            assert_eq!(recognise(burst.clone()), burst);
        }
    }
}
