//! What every detection shares: checking the request, repeating runs, and ordering the result.

use super::levels::Nest;
use super::profiles::{Profile, core_nodes, telling};
use super::support::{Support, Test, insignificance};
use super::{Division, Found, Job, Level, Levels, METHODS, Method, Scale, Structure};
use crate::cover::{Cover, Partition};
use crate::error::{Error, Result, counted};
use crate::network::{Adjacency, Graph, Network};
use crate::stages::components::components;
use crate::stages::consensus::consensus;
use crate::{Run, Settings};

const MOST_RUNS: usize = 1000;
const HIGHEST_RESOLUTION: f64 = 1e9;

/// Where a paper's method stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stop {
    /// After the shared finish.
    #[default]
    Finished,
    /// Before it, with the method's own clusters.
    Unfinished,
    /// Where the paper does, with none of our repairs.
    Published,
    /// The published form, before its own last step.
    PublishedUnfinished,
}

/// What to detect with, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// The method.
    pub method: &'static Method,
    /// How fine the communities should be; `None` leaves it to the method.
    pub scale: Option<Scale>,
    /// Names and values of the method's parameters.
    pub set: Vec<(String, f64)>,
    /// Where the method stops.
    pub stop: Stop,
    /// How many seeds to take the consensus of.
    pub runs: usize,
    /// Whether each node keeps only its strongest community.
    pub disjoint: bool,
    /// Which levels of the hierarchy to give.
    pub levels: Levels,
    /// Whether to test each community; `None` leaves it to the method.
    pub significance: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new(&METHODS[0])
    }
}

impl Options {
    /// The defaults of `method`.
    pub fn new(method: &'static Method) -> Self {
        Self {
            method,
            scale: None,
            set: Vec::new(),
            stop: Stop::Finished,
            runs: 1,
            disjoint: false,
            levels: Levels::Chosen,
            significance: None,
        }
    }

    /// Whether each community is tested.
    pub fn tests(&self) -> bool {
        self.significance.unwrap_or(self.method.states_certainty)
    }

    /// Checks all that does not depend on the network, and gives every parameter's value.
    ///
    /// # Errors
    /// If an option is out of range or does not apply to the method.
    pub fn check(&self) -> Result<Settings> {
        let name = self.method.name;
        let refuse = |cause: String, help: &str| Err(Error::request(cause, help));
        let published = matches!(self.stop, Stop::Published | Stop::PublishedUnfinished);
        match self.scale {
            _ if published && !self.method.has_published_form => {
                refuse(format!("{name} has no separate published form"), "leave out --as-published")
            }
            _ if self.stop == Stop::Unfinished && !self.method.finishes => {
                refuse(format!("{name} has no finish to leave out"), "leave out --no-finish")
            }
            _ if !(1..=MOST_RUNS).contains(&self.runs) => refuse(
                format!("cannot make {} runs", self.runs),
                &format!("give --runs from 1 to {MOST_RUNS}"),
            ),
            _ if self.levels == Levels::One(0) => {
                refuse("there is no level 0".into(), "give --level 1 for the coarsest")
            }
            Some(Scale::Count(0)) => {
                refuse("cannot find 0 communities".into(), "give -k of 1 or more")
            }
            Some(Scale::Resolution(_)) if self.stop != Stop::Finished => refuse(
                "the resolution belongs to the finish, which this run leaves out".into(),
                "leave out --resolution, or use -k",
            ),
            Some(Scale::Resolution(value)) if !(0.0..=HIGHEST_RESOLUTION).contains(&value) => {
                refuse(
                    format!("the resolution cannot be {value}"),
                    "give auto, or a number from 0 to 1e9",
                )
            }
            _ => {
                let kinds: &[&str] = if self.method.layers { &["layer", "attribute"] } else { &[] };
                Settings::resolve_with_weights(name, self.method.parameters, &self.set, kinds)
            }
        }
    }
}

/// Communities, and how they were found.
#[derive(Clone, Debug)]
pub struct Detection {
    /// The communities, numbered from the largest. Every node is in one.
    pub cover: Cover,
    /// What was asked for.
    pub options: Options,
    /// The value of each of the method's parameters.
    pub settings: Settings,
    /// The seed.
    pub seed: u64,
    /// Whether the method's iterations came to rest before their limit.
    pub converged: bool,
    /// The resolution of the result, if it has one.
    pub resolution: Option<f64>,
    /// The level of `cover`; 1 is the coarsest.
    pub level: usize,
    /// By community, its community one level up. Empty on level 1.
    pub parents: Vec<u32>,
    /// By community, its stability and significance. Empty if they were not tested.
    pub support: Vec<Support>,
    /// The levels from the coarsest, if the scale was left to the data or levels were asked for.
    pub levels: Vec<Level>,
    /// Every level but that of `cover`, if all were asked for.
    pub other_levels: Vec<Division>,
    /// Each level's strongest communities, from the coarsest.
    pub(crate) tree: Vec<Partition>,
    /// The evidence for communities, when the scale was left to the data.
    pub structure: Option<Structure>,
    /// Figures that the method estimated from the network.
    pub estimates: Vec<(&'static str, serde_json::Value)>,
    /// What the method has to say of each community.
    pub profiles: Vec<Profile>,
    /// The edges of the network of trust, from a method that makes one.
    pub trust: Option<Vec<(u32, u32, f32)>>,
    /// With several runs, their mean likeness: 1 if all are the same.
    pub agreement: Option<f64>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Finds communities. The same graph, options and seed give the same result on any number of threads.
///
/// ```
/// use uncnet::{Options, Run, detect, network::Graph};
/// let triangles = Graph::from_pairs(6, [[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [4, 5], [3, 5]]);
/// let found = detect(&triangles.into(), &Options::default(), Run::default())?;
/// assert_eq!(found.cover.communities().of(0), [0, 1, 2]);
/// # Ok::<(), uncnet::Error>(())
/// ```
///
/// # Errors
/// If [`Options::check`] fails, the method cannot take this graph, or it cannot give the count asked for.
pub fn detect(network: &Network, options: &Options, run: Run) -> Result<Detection> {
    detect_with(network, options, None, run)
}

pub(super) fn detect_with(
    network: &Network,
    options: &Options,
    triangles: Option<&[u32]>,
    run: Run,
) -> Result<Detection> {
    let settings = options.check()?;
    let (graph, method) = (&network.graph, options.method);
    // The choice of scale knows no negative weights.
    let usual = if graph.is_signed() { Scale::Resolution(1.0) } else { method.default_scale };
    let scale = options.scale.unwrap_or(usual);
    check_graph(graph, options, scale)?;

    // A loop says nothing about who belongs with whom.
    let adjacency = Adjacency::loopless(graph);
    let job = Job {
        network,
        graph: &adjacency,
        triangles,
        settings: &settings,
        scale,
        stop: options.stop,
        run,
    };
    let (mut found, agreement) = consensus_of_runs(&job, options)?;
    if options.disjoint {
        found.cover = found.cover.disjoint().largest_first();
    }
    let mut warnings = std::mem::take(&mut found.warnings);
    if let Scale::Count(count) = scale {
        check_count(&adjacency, &found.cover, method, count, &mut warnings)?;
    }

    let hierarchy = found.hierarchy.take();
    let nest = Nest::new(&job, &found, hierarchy, options);
    let wanted = nest.wanted(options.levels)?;
    let test = options.tests().then_some(Test {
        graph,
        adjacency: &adjacency,
        objective: method.objective,
        run,
    });
    let others =
        (0..nest.level_count()).filter(|&index| options.levels == Levels::All && index != wanted);
    let has_levels = found.structure.is_some() || options.levels != Levels::Chosen;
    let (Division { level, cover, parents, support }, levels) = rayon::join(
        || nest.division(wanted, test.as_ref()),
        || if has_levels { nest.levels(wanted) } else { Vec::new() },
    );
    let other_levels = others.map(|index| nest.division(index, test.as_ref())).collect();
    let (resolution, tree) = (nest.resolution(wanted), nest.into_partitions());

    if graph.is_directed() && !method.directed {
        warnings.push(format!(
            "{} ignores direction: the two directions of a pair were added together",
            method.name
        ));
    }
    warnings.extend(match found.structure {
        _ if adjacency.arc_count() == 0 && cover.community_count() == cover.node_count() => Some("no community structure: no edge joins two nodes".to_owned()),
        Some(Structure::None) => Some(
            "no community structure: no division describes the network better than chance, so each \
             connected component is one community (-k or --resolution forces a division)".to_owned(),
        ),
        _ => None,
    });
    warnings.extend(method.unused_in(network));
    if options.tests() && adjacency.arc_count() > 0 && found.structure != Some(Structure::None) {
        warnings.extend(insignificance(&support));
    }
    let topics = network.topics.as_ref().filter(|_| method.topics);
    let mut profiles = Vec::from_iter(core_nodes(network, &cover, &found.core_values));
    profiles.extend((method.describe)(network, &cover));
    profiles.extend(topics.map(|topics| telling("topics", topics, &cover)));
    let trust = found
        .trust
        .as_ref()
        .map(|trust| trust.edges().map(|(u, v, weight)| (u, v, weight as f32)).collect());
    let Found { converged, mut structure, estimates, .. } = found;
    if structure == Some(Structure::Clear) && options.tests() && insignificance(&support).is_some()
    {
        structure = Some(Structure::Weak);
    }
    let (options, seed) = (options.clone(), run.seed());
    Ok(Detection {
        cover,
        options,
        settings,
        seed,
        converged,
        resolution,
        level,
        parents,
        support,
        levels,
        other_levels,
        tree,
        structure,
        estimates,
        profiles,
        trust,
        agreement,
        warnings,
    })
}

/// The method's answer, or with several runs their consensus and agreement.
fn consensus_of_runs(job: &Job, options: &Options) -> Result<(Found, Option<f64>)> {
    let once = |done: usize| {
        job.run.report("runs", done, options.runs);
        let own = Run::new(job.run.seed().wrapping_add(done as u64));
        let found = (options.method.run)(&Job {
            run: if options.runs > 1 { own } else { job.run },
            ..*job
        })?;
        Ok(Found { cover: found.cover.largest_first(), ..found })
    };
    Ok(combine((0..options.runs).map(once).collect::<Result<_>>()?, job.scale))
}

fn check_graph(graph: &Graph, options: &Options, scale: Scale) -> Result<()> {
    let method = options.method;
    match scale {
        _ if !method.signed && graph.is_signed() => {
            let mut able: Vec<_> = METHODS
                .iter()
                .filter(|method| method.signed)
                .map(|method| method.family().unwrap_or(method.name))
                .collect();
            able.dedup();
            let help = format!("use --algo {}, which read them as hostile ties", able.join(" or "));
            Err(Error::request(format!("{} cannot take negative weights", method.name), help))
        }
        _ if !method.fits(graph) => Err(Error::request(
            format!(
                "{} takes networks of up to {} nodes times edges",
                method.name,
                method.size_limit.unwrap_or(0)
            ),
            format!(
                "use --algo {}, which has no such limit",
                Method::named(method.family().unwrap_or(METHODS[0].name))?.name
            ),
        )),
        Scale::Auto if graph.is_signed() => Err(Error::request(
            "the scale of a network with negative weights cannot be chosen automatically",
            "give a number for --resolution, or -k",
        )),
        _ if graph.is_signed() && options.levels != Levels::Chosen => Err(Error::request(
            "the levels of a network with negative weights cannot be chosen automatically",
            "leave out --level and --all-levels, and vary --resolution",
        )),
        Scale::Count(count) if count > graph.node_count() => Err(Error::request(
            format!(
                "cannot find {count} communities among {}",
                counted(graph.node_count(), "node")
            ),
            format!("give -k of at most {}", graph.node_count()),
        )),
        _ => Ok(()),
    }
}

fn combine(mut runs: Vec<Found>, scale: Scale) -> (Found, Option<f64>) {
    if runs.len() == 1 || runs[0].cover.node_count() == 0 {
        return (runs.swap_remove(0), None);
    }
    let agreed = consensus(&runs.iter().map(|run| &run.cover).collect::<Vec<_>>());
    let converged = runs.iter().all(|run| run.converged);
    let typical = runs.swap_remove(agreed.typical);
    let cover = if matches!(scale, Scale::Count(_)) {
        agreed.cover.keeping_communities_of(&typical.cover, 1)
    } else {
        agreed.cover
    };
    (Found { cover: cover.largest_first(), converged, ..typical }, Some(agreed.agreement))
}

fn check_count(
    graph: &Adjacency,
    cover: &Cover,
    method: &Method,
    count: usize,
    warnings: &mut Vec<String>,
) -> Result<()> {
    if cover.community_count() != count {
        let found = counted(cover.community_count(), "community");
        return Err(Error::request(
            format!("{} ends with {found} here, and cannot make {count} of them", method.name),
            "leave out -k, or leave out --no-finish and --as-published so that the finish can reach it",
        ));
    }
    let (partition, pieces) =
        (cover.partition(), components(graph.node_count(), |node| graph.neighbours(node)));
    if !method.attributes && partition.cut_by(&pieces).count() > partition.count() {
        warnings.push(format!(
            "to make {}, parts with no edge between them were joined",
            counted(count, "community")
        ));
    }
    Ok(())
}
