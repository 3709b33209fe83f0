//! The network and its communities as an SVG figure with a legend.

use std::f32::consts::TAU;
use std::io::{self, Write};

use super::labels::{Room, shortened, width_of};
use super::markup::escaped;
use super::{LEAST_SLICE, PALETTE, Picture, ink_on};
use crate::cover::Region;
use crate::error::counted;
use crate::layout::{Disc, PLACED, SMALL, Spot, around, backbone};

const CANVAS: Spot = [900.0, 680.0];
const MARGIN: f32 = 22.0;
const LEGEND_WIDTH: f32 = 230.0;
const LEGEND_ROWS: usize = 14;
/// The most pixels between neighbouring nodes.
const WIDEST_SPACING: f32 = 60.0;
/// Beyond this many nodes, only communities are drawn.
const MOST_NODES: usize = 15_000;
/// Beyond these many edges within and between communities, a node shows only its strongest, and communities are joined by bands.
const MOST_EDGES: [usize; 2] = [2500, 700];
/// A smaller mark, in pixels, is a plain dot that fills its place.
const FINEST_MARK: f32 = 2.5;
const NAMED_NODES: usize = 150;

struct Figure<'a> {
    picture: &'a Picture<'a>,
    /// The communities that are drawn, the largest first.
    shown: &'a [u32],
    has_nodes: bool,
    scale: f32,
    origin: Spot,
    size: Spot,
    /// What the figure leaves out.
    notes: Vec<String>,
}

impl Picture<'_> {
    /// Writes the figure.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut figure = Figure::new(self);
        let mut body = Vec::new();
        figure.discs(&mut body)?;
        figure.edges(&mut body)?;
        figure.nodes(&mut body)?;
        figure.names(&mut body)?;
        let bottom = figure.legend(&mut body)?;
        let [width, height] =
            [figure.size[0] + LEGEND_WIDTH, figure.size[1].max(bottom)].map(f32::ceil);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">"#
        )?;
        writeln!(
            out,
            "<title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
            escaped(&self.subject.headline)
        )?;
        out.write_all(&body)?;
        writeln!(out, "</svg>")
    }
}

fn text(out: &mut dyn Write, [x, y]: Spot, size: f32, style: &str, text: &str) -> io::Result<()> {
    writeln!(
        out,
        r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.1}" {style}>{}</text>"#,
        y + 0.35 * size,
        escaped(text)
    )
}

fn circle(out: &mut dyn Write, [x, y]: Spot, radius: f32, style: &str) -> io::Result<()> {
    writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {style}/>"#)
}

/// A node's mark, from slices of colour, share and whether it is a member there.
fn pie(
    out: &mut dyn Write,
    at: Spot,
    radius: f32,
    slices: &[(&str, f32, bool)],
    is_doubtful: bool,
) -> io::Result<()> {
    let outline = match is_doubtful {
        true => format!(
            r##"stroke="#111" stroke-width="{:.2}" stroke-dasharray="{:.1} {:.1}""##,
            radius / 6.0,
            radius * 0.45,
            radius * 0.33
        ),
        false if radius < FINEST_MARK => String::new(),
        false => format!(r##"stroke="#fff" stroke-width="{:.2}""##, radius / 10.0),
    };
    if let [(colour, ..)] = slices {
        return circle(out, at, radius, &format!(r#"fill="{colour}" {outline}"#));
    }
    circle(out, at, radius, r##"fill="#fff""##)?;
    let (total, mut start) = (slices.iter().map(|slice| slice.1).sum::<f32>(), -TAU / 4.0);
    for &(colour, share, is_member) in slices {
        let end = start + TAU * share / total;
        let ([x, y], [a, b], [c, d], large, opacity) = (
            at,
            around(at, radius, start),
            around(at, radius, end),
            u8::from(2.0 * share > total),
            if is_member { 1.0 } else { 0.5 },
        );
        writeln!(
            out,
            r#"<path d="M{x:.1} {y:.1}L{a:.1} {b:.1}A{radius:.1} {radius:.1} 0 {large} 1 {c:.1} {d:.1}Z" fill="{colour}" fill-opacity="{opacity}"/>"#
        )?;
        start = end;
    }
    circle(out, at, radius, &format!(r#"fill="none" {outline}"#))
}

impl<'a> Figure<'a> {
    fn new(picture: &'a Picture<'a>) -> Self {
        let layout = &picture.layout;
        let has_nodes = layout.spots.len() <= MOST_NODES;
        let shown = &layout.ranking
            [..if has_nodes { layout.ranking.len() } else { layout.ranking.len().min(PLACED) }];
        let edge = |axis: usize, side: f32| {
            shown
                .iter()
                .map(|&community| layout.discs[community as usize])
                .map(|disc| side * disc.centre[axis] + disc.radius + 0.4)
                .fold(f32::MIN, f32::max)
        };
        let (origin, spans) = (
            [0, 1].map(|axis| -edge(axis, -1.0)),
            [0, 1].map(|axis| edge(axis, -1.0) + edge(axis, 1.0)),
        );
        let scale = (0..2)
            .map(|axis| (CANVAS[axis] - 2.0 * MARGIN) / spans[axis])
            .fold(WIDEST_SPACING, f32::min);
        let notes = (!has_nodes).then(|| {
            format!(
                "Nodes are not drawn. These are the {} largest of {}.",
                shown.len(),
                counted(layout.ranking.len(), "community")
            )
        });
        Self {
            picture,
            shown,
            has_nodes,
            scale,
            origin,
            size: spans.map(|span| span * scale + 2.0 * MARGIN),
            notes: Vec::from_iter(notes),
        }
    }

    fn at(&self, spot: Spot) -> Spot {
        [0, 1].map(|axis| MARGIN + (spot[axis] - self.origin[axis]) * self.scale)
    }

    fn disc(&self, community: u32) -> Disc {
        let Disc { centre, radius } = self.picture.layout.discs[community as usize];
        Disc { centre: self.at(centre), radius: radius * self.scale }
    }

    fn node(&self, node: u32) -> (Spot, f32) {
        let radius = self.picture.radius(node) * self.scale;
        (
            self.at(self.picture.layout.spots[node as usize]),
            radius.max(FINEST_MARK.min(0.44 * self.scale) - 0.01),
        )
    }

    fn discs(&self, out: &mut dyn Write) -> io::Result<()> {
        self.shown.iter().try_for_each(|&community| {
            let (Disc { centre, radius }, opacity) =
                (self.disc(community), if self.has_nodes { 0.1 } else { 1.0 });
            circle(
                out,
                centre,
                radius,
                &format!(
                    r#"fill="{}" fill-opacity="{opacity}""#,
                    self.picture.colours[community as usize]
                ),
            )
        })
    }

    fn edges(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Picture { subject, layout, colours } = self.picture;
        let (graph, home) = (&subject.network.graph, |node: u32| layout.homes[node as usize]);
        let unit = graph.weight_unit();
        let all = graph
            .edges()
            .take(if self.has_nodes { usize::MAX } else { 0 })
            .filter(|edge| edge.0 != edge.1)
            .map(|(u, v, weight)| (u, v, (weight / unit) as f32));
        let (mut within, mut between): (Vec<_>, Vec<_>) =
            all.partition(|edge| home(edge.0) == home(edge.1));
        if within.len() > MOST_EDGES[0] {
            let each = (MOST_EDGES[0] / graph.node_count()).clamp(1, 6) as u32;
            within = backbone(within, each);
            self.notes.push(format!(
                "Each node shows only its {} within its community.",
                if each == 1 {
                    "strongest edge".to_owned()
                } else {
                    format!("{each} strongest edges")
                }
            ));
        }
        if between.len() > MOST_EDGES[1] || !self.has_nodes {
            between.clear();
            self.bands(out)?;
            self.notes.push(
                "Grey bands join each community to the two that it is most linked to.".to_owned(),
            );
        }
        let width = (self.scale / 40.0).clamp(0.3, 1.2);
        for (edges, opacity) in
            [(&between, if between.len() > 100 { 0.22 } else { 0.5 }), (&within, 0.45)]
        {
            writeln!(out, r#"<g stroke-width="{width:.2}" stroke-opacity="{opacity}">"#)?;
            for &(u, v, weight) in edges {
                let ([x, y], [a, b]) = (self.node(u).0, self.node(v).0);
                let (colour, dashes) = (
                    if home(u) == home(v) { colours[home(u) as usize] } else { "#666" },
                    if weight < 0.0 { r#" stroke-dasharray="4 3""# } else { "" },
                );
                writeln!(
                    out,
                    r#"<path d="M{x:.1} {y:.1}L{a:.1} {b:.1}" stroke="{colour}"{dashes}/>"#
                )?;
            }
            writeln!(out, "</g>")?;
        }
        self.notes.extend(graph.is_signed().then(|| "Dashed edges are negative.".to_owned()));
        Ok(())
    }

    /// From rim to rim, so that no band crosses its own discs.
    fn bands(&self, out: &mut dyn Write) -> io::Result<()> {
        let links = backbone(self.picture.layout.links.clone(), 2);
        links.iter().try_for_each(|&(a, b, weight)| {
            let [own, other] = [a, b].map(|community| self.disc(community));
            let angle = libm::atan2f(other.centre[1] - own.centre[1], other.centre[0] - own.centre[0]);
            let ([x, y], [a, b], share) = (around(own.centre, own.radius, angle), around(other.centre, -other.radius, angle), (weight / links[0].2).sqrt());
            writeln!(out, r##"<path d="M{x:.1} {y:.1}L{a:.1} {b:.1}" stroke="#555" stroke-opacity="{:.2}" stroke-width="{:.1}"/>"##, 0.1 + 0.4 * share, 0.4 + 3.5 * share)
        })
    }

    fn nodes(&self, out: &mut dyn Write) -> io::Result<()> {
        let Picture { subject, layout, colours } = self.picture;
        subject.cover.nodes().filter(|_| self.has_nodes).try_for_each(|node| {
            let (candidates, (at, radius)) = (subject.cover.candidates(node), self.node(node));
            let drawn =
                candidates.iter().filter(|entry| entry.member || entry.share >= LEAST_SLICE);
            let mut slices: Vec<_> = drawn
                .map(|entry| (colours[entry.community as usize], entry.share, entry.member))
                .collect();
            slices.extend(
                slices
                    .is_empty()
                    .then(|| (colours[layout.homes[node as usize] as usize], 1.0, true)),
            );
            pie(out, at, radius, &slices, subject.cover.is_doubtful(node))
        })
    }

    fn names(&self, out: &mut dyn Write) -> io::Result<()> {
        const HALO: &str = r##"text-anchor="middle" fill="#111" stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke""##;
        let (Picture { subject, layout, colours }, mut room) = (self.picture, Room::new(self.size));
        let is_small = layout.spots.len() <= SMALL;
        let mut nodes: Vec<u32> = subject.cover.nodes().filter(|_| is_small).collect();
        nodes
            .iter()
            .map(|&node| self.node(node))
            .for_each(|(at, radius)| room.take(at, [0.85 * radius; 2]));
        for &community in self.shown.iter().take(PLACED) {
            let (Disc { centre, radius }, label) =
                (self.disc(community), shortened(&subject.labels[community as usize]));
            let size = if is_small { 14.0 } else { (0.6 * radius).clamp(8.0, 15.0) };
            let fits =
                width_of(&label, size) <= 2.0 * radius - 2.0 && (radius >= 14.0 || !self.has_nodes);
            if let Some(spot) = (is_small || fits)
                .then(|| room.place(&label, size, centre, if is_small { radius } else { 0.0 }))
                .flatten()
            {
                let style = if self.has_nodes {
                    HALO.to_owned()
                } else {
                    format!(
                        r#"text-anchor="middle" fill="{}""#,
                        ink_on(colours[community as usize])
                    )
                };
                text(out, spot, size, &format!(r#"{style} font-weight="bold""#), &label)?;
            }
        }
        nodes.sort_by_key(|&node| std::cmp::Reverse(subject.network.graph.neighbours(node).len()));
        for &node in nodes.iter().filter(|_| layout.spots.len() <= NAMED_NODES) {
            let ((at, radius), name) =
                (self.node(node), shortened(subject.network.names.get(node)));
            let size = (1.75 * radius / width_of(&name, 1.0)).min(radius).min(13.0);
            if size >= 7.0 {
                text(
                    out,
                    at,
                    size,
                    &format!(
                        r#"text-anchor="middle" fill="{}""#,
                        ink_on(colours[layout.homes[node as usize] as usize])
                    ),
                    &name,
                )?;
            } else if let Some(spot) = room.place(&name, 10.0, at, radius) {
                text(out, spot, 10.0, HALO, &name)?;
            }
        }
        Ok(())
    }

    /// Returns the height that it needs.
    fn legend(&self, out: &mut dyn Write) -> io::Result<f32> {
        const PLAIN: &str = r##"fill="#222""##;
        const NOTE_WIDTH: usize = 36;
        let (Picture { subject, layout, colours }, left, mut y) =
            (self.picture, self.size[0] + 12.0, MARGIN + 8.0);
        let mut next = |step: f32| {
            y += step;
            y - step
        };
        let (cover, sizes) = (subject.cover, subject.cover.sizes());
        text(
            out,
            [left - 7.0, next(24.0)],
            13.0,
            &format!(r#"{PLAIN} font-weight="bold""#),
            &counted(cover.community_count(), "community"),
        )?;
        let mut listed = layout.ranking[..layout.ranking.len().min(LEGEND_ROWS)].to_vec();
        listed.sort_unstable();
        for &community in &listed {
            let (y, size) = (
                next(20.0),
                sizes
                    .get(community as usize)
                    .map(|&size| format!(": {}", counted(size as usize, "node"))),
            );
            circle(out, [left, y], 7.0, &format!(r#"fill="{}""#, colours[community as usize]))?;
            text(
                out,
                [left + 15.0, y],
                12.0,
                PLAIN,
                &(shortened(&subject.labels[community as usize]) + &size.unwrap_or_default()),
            )?;
        }
        if layout.ranking.len() > listed.len() {
            text(
                out,
                [left + 15.0, next(20.0)],
                12.0,
                PLAIN,
                &format!("and {} more", layout.ranking.len() - listed.len()),
            )?;
        }
        next(8.0);
        let has_near_miss = |node| {
            cover.candidates(node).iter().any(|entry| {
                cover.region(node, entry) == Region::Outside && entry.share >= LEAST_SLICE
            })
        };
        let keys = [
            (
                cover.overlapping_nodes() > 0,
                &[(PALETTE[0], 0.55, true), (PALETTE[1], 0.45, true)][..],
                false,
                "in several, by its shares",
            ),
            (
                cover.nodes().any(has_near_miss),
                &[(PALETTE[0], 0.7, true), (PALETTE[1], 0.3, false)],
                false,
                "pale: a near miss",
            ),
            (
                cover.nodes().any(|node| cover.is_doubtful(node)),
                &[("#ddd", 1.0, true)],
                true,
                "in doubt",
            ),
        ];
        for (_, slices, is_doubtful, meaning) in
            keys.into_iter().filter(|key| key.0 && self.has_nodes)
        {
            let y = next(21.0);
            pie(out, [left, y], 8.0, slices, is_doubtful)
                .and_then(|()| text(out, [left + 15.0, y], 12.0, PLAIN, meaning))?;
        }
        let repeats =
            (layout.ranking.len() > PALETTE.len()).then_some("Colours repeat; labels do not.");
        for note in self.notes.iter().map(String::as_str).chain(repeats) {
            next(5.0);
            textwrap::wrap(note, NOTE_WIDTH).iter().try_for_each(|line| {
                text(out, [left - 7.0, next(14.0)], 11.0, r##"fill="#555""##, line)
            })?;
        }
        Ok(next(0.0) + MARGIN / 2.0)
    }
}
