//! An overlay that is only there to be read, such as the help.

use super::response::Response;
use crate::tui::action::Action;
use crate::tui::cursor::Scroll;

#[derive(Default)]
pub struct Reader {
    pub scroll: Scroll,
}

impl Reader {
    pub fn act(&mut self, action: Action) -> Response {
        let Action::Move(motion) = action else {
            return Response::CLOSE;
        };
        self.scroll.step(motion);
        Response::STAY
    }
}
