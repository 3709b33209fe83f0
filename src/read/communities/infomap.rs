//! Infomap's `.tree` and `.ftree`: lines of a path through the modules, a flow, a name and numbers.

use super::Collector;
use crate::cover::Membership;
use crate::error::{Result, quote};
use crate::network::{Network, is_whole_number};
use crate::read::source::Source;
use crate::read::table::number;

struct Leaf<'a> {
    /// The path without the leaf's own rank, as in `2:1`.
    module: &'a str,
    name: &'a str,
    /// Its vertex number, and for a state node its own number before that.
    ids: &'a str,
}

impl<'a> Leaf<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let (path, rest) = line.split_once([' ', '\t'])?;
        let (flow, rest) = rest.trim_start().split_once([' ', '\t'])?;
        let (name, ids) = rest.trim_start().strip_prefix('"')?.rsplit_once('"')?;
        // A leaf right under the root is a module by itself.
        let module = path.rsplit_once(':').map_or(path, |(module, _)| module);
        (path.split(':').all(is_whole_number) && number(flow).is_some()).then_some(Self {
            module,
            name,
            ids,
        })
    }

    fn id(&self) -> &'a str {
        self.ids.split_ascii_whitespace().take(2).last().unwrap_or(self.name)
    }
}

/// The lines of the tree. In an `.ftree`, the links between modules follow it.
fn lines(source: &Source) -> impl Iterator<Item = (usize, &str)> {
    let lines = source.all_lines().map(|(offset, line)| (offset, line.trim()));
    lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .take_while(|(_, line)| !line.starts_with('*'))
}

pub(super) fn is_tree(source: &Source) -> bool {
    lines(source).next().is_some_and(|(_, line)| {
        let has_path = line.split([' ', '\t']).next().is_some_and(|path| path.contains(':'));
        source.is_named(&["tree", "ftree"]) || (has_path && Leaf::of(line).is_some())
    })
}

pub(super) fn read_tree(
    source: &Source,
    network: &Network,
    collector: &mut Collector,
) -> Result<()> {
    let leaf = |(offset, line)| {
        Leaf::of(line).ok_or_else(|| {
            let cause = format!("{} is not a line of Infomap's tree", quote(line));
            source.error_at(offset, cause, "it should read like 1:2 0.05 \"name\" 7")
        })
    };
    let leaves = lines(source).map(leaf).collect::<Result<Vec<_>>>()?;
    // Names hold in any file of the network, but Infomap repeats the number where it was given none.
    let by_name = leaves.iter().any(|leaf| leaf.name != leaf.id())
        && leaves.iter().all(|leaf| network.names.find(leaf.name).is_some());
    let depth = leaves.iter().map(|leaf| leaf.module.split(':').count()).max().unwrap_or(0);
    for level in 1..=depth {
        collector.enter_level(level as u32, source)?;
        for leaf in &leaves {
            let node =
                if by_name { network.names.find(leaf.name) } else { collector.vertex(leaf.id()) };
            // A module that is not divided further stands for itself at the finer levels.
            let end = leaf
                .module
                .match_indices(':')
                .nth(level - 1)
                .map_or(leaf.module.len(), |mark| mark.0);
            node.into_iter()
                .for_each(|node| collector.add(node, &leaf.module[..end], Membership::new(0, 1.0)));
        }
    }
    Ok(())
}
