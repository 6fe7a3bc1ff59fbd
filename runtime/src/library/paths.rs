//! Going along a list of points.

use glam::DVec2;

use crate::nodes::{List, nodes};

/// Each by its two ends. A path of one point has one, of no length.
fn legs(points: List<'_, DVec2>, closed: bool) -> impl Iterator<Item = [DVec2; 2]> {
    let first = points.clone().next();
    points.chain(first.filter(|_| closed)).scan(first, |last, point| Some([last.replace(point)?, point]))
}

nodes! {
    category "Vectors";

    /// How long the way through a list of points is. A `closed` one leads back to the first.
    #[search("waypoints", "route", "distance")]
    fn path_length(; points: List<DVec2>, closed: bool) -> (result: f64) {
        Ok(legs(points, closed).fold(0.0, |length, [from, to]| length + from.distance(to)))
    }

    /// Where the way through a list of points is after a `distance`, and its `direction` there. It stays at its ends.
    #[search("waypoints", "route", "follow", "along")]
    fn point_on_path(; points: List<DVec2>, distance: f64, closed: bool) -> (result: DVec2, direction: DVec2) {
        let (mut left, mut found) = (if distance > 0.0 { distance } else { 0.0 }, (DVec2::ZERO, DVec2::ZERO));
        for [from, to] in legs(points, closed) {
            let length = from.distance(to);
            found = (to, if length > 0.0 { (to - from) / length } else { found.1 });
            if left < length {
                return Ok((from + found.1 * left, found.1));
            }
            left -= length;
        }
        Ok(found)
    }
}
