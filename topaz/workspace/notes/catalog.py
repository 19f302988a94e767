"""The eighteen tools: when each is offered, and what a model is told about it."""

from enum import Flag, auto
from typing import NamedTuple

from topaz.workspace.notes import arguments, results


class Trait(Flag):
    SEMANTIC = auto()
    """Not offered in LUCA."""
    WRITES = auto()
    """Not offered under `read` access."""
    READ_ONLY = auto()
    """It changes no note, and at most keeps what it has read in the index."""
    DESTRUCTIVE = auto()
    NOT_IDEMPOTENT = auto()
    OPEN_WORLD = auto()
    """It may send text to an embedding endpoint, or fetch the local model."""


class NotesTool(NamedTuple):
    name: str
    title: str
    traits: Trait
    arguments: type
    results: type | None
    """None where the result is a bare array."""
    description: str

    @property
    def annotations(self) -> dict[str, bool]:
        return {
            "readOnlyHint": Trait.READ_ONLY in self.traits,
            "destructiveHint": Trait.DESTRUCTIVE in self.traits,
            "idempotentHint": Trait.NOT_IDEMPOTENT not in self.traits,
            "openWorldHint": Trait.OPEN_WORLD in self.traits,
        }


_EDITS = Trait.WRITES | Trait.DESTRUCTIVE | Trait.NOT_IDEMPOTENT
_SEMANTIC_QUERY = Trait.SEMANTIC | Trait.READ_ONLY
_SEMANTIC_INDEXING = Trait.SEMANTIC | Trait.WRITES
_CUT = " If the array is cut, a second text block gives `total` and `next_offset`."
_REVIEW = " A `status` of `awaiting_review` means that the edit waits for a person, and the file is unchanged."

TOOLS = [
    NotesTool(
        "read_file",
        "Read a note",
        Trait.READ_ONLY,
        arguments.OneNote,
        results.ReadFile,
        "Returns a note's frontmatter keys, its body as `content`, and `sha256` to pass as `expected_hash`. To file "
        "an existing note: read_file, get_parents and get_children, suggest_metadata, then update_metadata.",
    ),
    NotesTool(
        "list_files",
        "List notes",
        Trait.READ_ONLY,
        arguments.ListFiles,
        None,
        "Lists notes with their type, level and sign. Start here in an unfamiliar vault. Filters combine." + _CUT,
    ),
    NotesTool(
        "get_parents",
        "A note's parents",
        Trait.READ_ONLY,
        arguments.Relatives,
        None,
        "Lists the links, of every type, in a note's frontmatter. A name that fits several notes is `ambiguous`.",
    ),
    NotesTool(
        "get_children",
        "A note's descendants",
        Trait.READ_ONLY,
        arguments.Relatives,
        None,
        "Lists the paths of all notes below this one in the hierarchy, nearest first." + _CUT,
    ),
    NotesTool(
        "suggest_metadata",
        "Suggest metadata",
        Trait.READ_ONLY | Trait.OPEN_WORLD,
        arguments.SuggestMetadata,
        results.SuggestMetadata,
        "Suggests tags and related notes, and reports cycles and level mistakes; in PRIZMA and SLOI, also a sign and "
        "bridges to other domains. It changes no note: apply what you accept with update_metadata.",
    ),
    NotesTool(
        "write_file",
        "Write a note",
        _EDITS,
        arguments.WriteFile,
        results.Written,
        "Creates a note, or replaces its body. Without `metadata` the frontmatter stays; with it, keys that you leave "
        "out are removed and listed in `removed_keys`. To change some keys, use update_metadata." + _REVIEW,
    ),
    NotesTool(
        "update_metadata",
        "Change a note's frontmatter",
        _EDITS,
        arguments.UpdateMetadata,
        results.UpdateMetadata,
        "Sets or removes the frontmatter keys that you pass. Other keys, comments and the body stay byte for byte. "
        "A list replaces the old list, so pass its old items as read_file gave them. A link that would make a "
        "cycle is refused." + _REVIEW,
    ),
    NotesTool(
        "index_all",
        "Index the vault",
        Trait.WRITES | Trait.OPEN_WORLD,
        arguments.IndexAll,
        results.IndexAll,
        "Brings the index up to date, and lists links to missing notes as `orphans`. With `with_embeddings`, embeds "
        "new and changed text, which search needs. A run that is cancelled or fails goes on where it stopped.",
    ),
    NotesTool(
        "search_chunks",
        "Search by meaning",
        _SEMANTIC_QUERY | Trait.OPEN_WORLD,
        arguments.SearchChunks,
        results.SearchChunks,
        "Finds the passages nearest in meaning to a query, among those that index_all has embedded.",
    ),
    NotesTool(
        "embed",
        "Embed a text",
        _SEMANTIC_QUERY | Trait.OPEN_WORLD,
        arguments.Embed,
        results.Embed,
        "Returns a text's vector, to check that the embedding model works. It stores nothing.",
    ),
    NotesTool(
        "chunk_text",
        "Cut a text into chunks",
        _SEMANTIC_QUERY,
        arguments.ChunkText,
        results.Chunks,
        "Cuts Markdown at headings and paragraphs into chunks with stable ids.",
    ),
    NotesTool(
        "chunk_file",
        "Cut a note into chunks",
        _SEMANTIC_QUERY,
        arguments.ChunkFile,
        results.Chunks,
        "Cuts a note's body into chunks. With the default sizes, the ids are those that search_chunks returns.",
    ),
    NotesTool(
        "suggest_parents",
        "Suggest parents",
        _SEMANTIC_QUERY | Trait.OPEN_WORLD,
        arguments.SuggestParents,
        results.SuggestParents,
        "Ranks embedded notes of higher levels by how close they are to this one in meaning.",
    ),
    NotesTool(
        "calibrate_cores",
        "Calibrate the domains",
        _SEMANTIC_INDEXING | Trait.OPEN_WORLD,
        arguments.Nothing,
        results.CalibrateCores,
        "Embeds each domain's description (its etalon) and shows how well they are told apart. To set up a vault: "
        "calibrate_cores, index_all with embeddings, recalc_signs, then recalc_core_mix.",
    ),
    NotesTool(
        "recalc_signs",
        "Compute signs",
        _SEMANTIC_INDEXING | Trait.OPEN_WORLD,
        arguments.RecalcSigns,
        results.Recalculated,
        "Computes each note's sign and mix of domains from its text, into the index only. A manual sign still wins.",
    ),
    NotesTool(
        "recalc_core_mix",
        "Pass mixes up the hierarchy",
        _SEMANTIC_INDEXING,
        arguments.Nothing,
        results.Recalculated,
        "Gives each parent the mean of its children's mixes of domains, up to the roots. Call recalc_signs first.",
    ),
    NotesTool(
        "add_entity",
        "Add a note",
        _SEMANTIC_INDEXING | Trait.NOT_IDEMPOTENT | Trait.OPEN_WORLD,
        arguments.AddEntity,
        results.AddEntity,
        "Creates a note, and works out its sign and parents unless given. An existing path is an error." + _REVIEW,
    ),
    NotesTool(
        "process_orphans",
        "File unfiled notes",
        Trait.SEMANTIC | _EDITS | Trait.OPEN_WORLD,
        arguments.ProcessOrphans,
        results.ProcessOrphans,
        "Writes a level, sign and parents into notes that lack them, as one operation. Try `dry_run` first." + _REVIEW,
    ),
]
