//! Indexes and searches with Tantivy. Each command prints the seconds that its work took.
//!
//!   index CORPUS DIR plain|full    `full` also stems words and stores the text
//!   merge DIR                      leaves one segment, which is the quickest to search
//!   search DIR QUERIES             the mean of 1,000 queries; writes hits.tsv and counts.tsv

use std::borrow::Cow;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use tantivy::collector::{Count, TopDocs};
use tantivy::indexer::NoMergePolicy;
use tantivy::query::{BooleanQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{
    Field, IndexRecordOption, STORED, STRING, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::tokenizer::{
    Language, LowerCaser, RemoveLongFilter, SimpleTokenizer, Stemmer, TextAnalyzer,
};
use tantivy::{Index, IndexWriter, TantivyDocument, Term};

type Outcome<T> = Result<T, Box<dyn Error>>;

const MEMORY_PER_THREAD: usize = 2_000_000_000;

#[derive(serde::Deserialize)]
struct Record<'a> {
    #[serde(borrow)]
    id: Cow<'a, str>,
    #[serde(borrow)]
    text: Cow<'a, str>,
}

fn analyzer(stems: bool) -> TextAnalyzer {
    let words = TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(RemoveLongFilter::limit(256))
        .filter(LowerCaser);
    if stems {
        words.filter(Stemmer::new(Language::English)).build()
    } else {
        words.build()
    }
}

fn read_folder(folder: &Path, add: &mut dyn FnMut(&str, &str) -> Outcome<()>) -> Outcome<()> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            read_folder(&path, add)?;
        } else {
            add(&path.to_string_lossy(), &fs::read_to_string(&path)?)?;
        }
    }
    Ok(())
}

fn index(corpus: &Path, folder: &str, full: bool) -> Outcome<Duration> {
    let start = Instant::now();
    let mut schema = Schema::builder();
    let id = schema.add_text_field("id", STRING | STORED);
    let options = TextOptions::default().set_indexing_options(
        TextFieldIndexing::default()
            .set_tokenizer("words")
            .set_index_option(IndexRecordOption::WithFreqsAndPositions),
    );
    let text = schema.add_text_field("text", if full { options.set_stored() } else { options });
    fs::create_dir(folder)?;
    let index = Index::create_in_dir(folder, schema.build())?;
    index.tokenizers().register("words", analyzer(full));
    let threads = std::thread::available_parallelism()?.get();
    let mut writer: IndexWriter =
        index.writer_with_num_threads(threads, threads * MEMORY_PER_THREAD)?;
    writer.set_merge_policy(Box::new(NoMergePolicy));

    let mut add = |name: &str, contents: &str| -> Outcome<()> {
        let mut document = TantivyDocument::with_capacity(name.len() + contents.len() + 16);
        document.add_text(id, name);
        document.add_text(text, contents);
        writer.add_document(document)?;
        Ok(())
    };
    if corpus.is_dir() {
        read_folder(corpus, &mut add)?;
    } else {
        let mut lines = BufReader::with_capacity(1 << 18, fs::File::open(corpus)?);
        let mut line = String::new();
        while lines.read_line(&mut line)? != 0 {
            let record: Record = serde_json::from_str(&line)?;
            add(&record.id, &record.text)?;
            line.clear();
        }
    }
    writer.commit()?;
    let taken = start.elapsed();

    let searcher = index.reader()?.searcher();
    let mut tokens = 0;
    for segment in searcher.segment_readers() {
        tokens += segment.inverted_index(text)?.total_num_tokens();
    }
    fs::write("totals.txt", format!("{} {tokens}\n", searcher.num_docs()))?;
    Ok(taken)
}

fn merge(folder: &str) -> Outcome<Duration> {
    let start = Instant::now();
    let index = Index::open_in_dir(folder)?;
    index.tokenizers().register("words", analyzer(false));
    let mut writer: IndexWriter = index.writer(MEMORY_PER_THREAD)?;
    writer.merge(&index.searchable_segment_ids()?).wait()?;
    writer.garbage_collect_files().wait()?;
    Ok(start.elapsed())
}

/// Words, all with a + before them or none, or one quoted phrase.
fn parse(text: &str, field: Field, analyzer: &mut TextAnalyzer) -> Box<dyn Query> {
    let mut terms = Vec::new();
    analyzer
        .token_stream(text)
        .process(&mut |token| terms.push(Term::from_field_text(field, &token.text)));
    if text.starts_with('"') {
        return Box::new(PhraseQuery::new(terms));
    }
    let mut clauses: Vec<Box<dyn Query>> = terms
        .into_iter()
        .map(|term| Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)) as Box<dyn Query>)
        .collect();
    if clauses.len() == 1 {
        clauses.remove(0)
    } else if text.starts_with('+') {
        Box::new(BooleanQuery::intersection(clauses))
    } else {
        Box::new(BooleanQuery::union(clauses))
    }
}

fn search(folder: &str, queries: &str) -> Outcome<Duration> {
    let index = Index::open_in_dir(folder)?;
    let (id, field) = (index.schema().get_field("id")?, index.schema().get_field("text")?);
    let searcher = index.reader()?.searcher();
    let mut analyzer = analyzer(false);
    let file = fs::read_to_string(queries)?;
    let queries: Vec<_> = file.lines().filter_map(|line| line.split_once('\t')).collect();
    let best = TopDocs::with_limit(10).order_by_score();

    // Writing the answers is the warm-up.
    let (mut hits, mut counts) = (String::new(), String::new());
    for (number, (name, text)) in queries.iter().enumerate() {
        let query = parse(text, field, &mut analyzer);
        if number % 10 == 0 {
            writeln!(counts, "{name}\t{}", searcher.search(&query, &Count)?)?;
        }
        for (_, address) in searcher.search(&query, &best)? {
            let document: TantivyDocument = searcher.doc(address)?;
            let value = document.get_first(id).and_then(|value| value.as_str());
            writeln!(hits, "{name}\t{}", value.ok_or("a document has no id")?)?;
        }
    }
    fs::write("hits.tsv", hits)?;
    fs::write("counts.tsv", counts)?;

    let start = Instant::now();
    let mut done = 0;
    while start.elapsed() < Duration::from_millis(300) {
        for (_, text) in &queries {
            black_box(searcher.search(&parse(text, field, &mut analyzer), &best)?);
        }
        done += queries.len() as u32;
    }
    Ok(start.elapsed() * 1000 / done)
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let taken = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["index", corpus, folder, kind] => index(Path::new(corpus), folder, kind == "full")?,
        ["merge", folder] => merge(folder)?,
        ["search", folder, queries] => search(folder, queries)?,
        _ => return Err("the commands are at the top of src/main.rs".into()),
    };
    println!("{}", taken.as_secs_f64());
    Ok(())
}
