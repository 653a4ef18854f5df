#include <optional>

#include "base/units.h"
#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "cli/term_flags.h"
#include "output/npz_writer.h"
#include "weights/counted_corpus.h"
#include "weights/tfidf.h"

namespace thresher {
namespace {

NgramRange parse_ngrams(const std::string& typed) {
  constexpr uint64_t kLongest = 16;
  const size_t dash = typed.find('-');
  const uint64_t least = parse_count(typed.substr(0, dash), 1, kLongest);
  const uint64_t most = parse_count(typed.substr(dash + 1), least, kLongest);
  return {static_cast<uint32_t>(least), static_cast<uint32_t>(most)};
}

class TfidfCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_input(flags, input_);
    analysis_.declare(flags);
    flags.add("--ngrams", "A-B", "Terms of A to B words (default 1)",
              [this](const std::string& typed) { ngrams_ = parse_ngrams(typed); });
    flags.group("Terms");
    declare_document_frequencies(flags, options_.limits);
    flags.count("--max-features", "Keep only the commonest terms", options_.limits.max_features, 1);
    flags.text("--save-model", "FILE", "Save the terms and their document frequencies", save_model_)
        .use = PathUse::kWritten;
    flags.text("--model", "FILE", "Weigh by a saved model, with its settings", model_).use =
        PathUse::kRead;
    flags.group("Weights");
    flags.choice("--tf", "Term frequency (default count)", kTfs, tf_);
    flags.choice("--idf", "Inverse document frequency (default smooth)", kIdfs, idf_);
    flags.choice("--norm", "What each document is scaled by (default l2)", kNorms, norm_);
    flags.real("--k1", "BM25's saturation (default 1.2)", k1_, 0, 1000);
    flags.real("--b", "BM25's length normalisation (default 0.75)", b_, 0, 1);
    job_.declare_rows(flags);
    flags.choice("--layout", "rows is by document; hadoop is term|id, by term", kTfidfLayouts,
                 options_.layout);
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
    flags.preset("sklearn", "--tokenizer sklearn --titles no");
    flags.preset("hadoop",
                 "--tokenizer hadoop --stop-words hadoop --tf relative --idf log10 --norm none "
                 "--layout hadoop --file-ids basename --titles no");
  }

  ExitStatus run() override {
    Job job(job_);
    std::optional<TfidfModel> model;
    if (!model_.empty()) model.emplace(job.model_path(model_));
    settle_options(model);

    const std::string extension = job_.format ? "" : job_.output_extension();
    const bool matrix = extension == ".npz" || extension == ".mtx";
    const std::string stem = job.output().substr(0, job.output().size() - extension.size());
    const std::string ids_path = matrix ? stem + ".ids.txt" : "";
    const std::string terms_path = matrix ? stem + ".terms.txt" : "";
    job.read(input_, {save_model_, ids_path, terms_path});

    TfidfModels models{.apply = model ? &*model : nullptr};
    if (!save_model_.empty())
      models.save = &job.files().add(save_model_, OutputFiles::Durability::kSynced);
    if (matrix) {
      const MatrixLabels labels{job.files().add(ids_path), job.files().add(terms_path)};
      if (extension == ".npz") {
        tfidf_matrix(job.runner(), options_, models, *make_npz_writer(job.results()), labels);
      } else {
        tfidf_matrix_market(job.runner(), options_, models, job.results(), labels);
      }
    } else {
      const bool plain = options_.layout == TfidfLayout::kHadoop;
      const RowFormat format = job_.row_format(plain ? RowFormat::kTsv : RowFormat::kTable);
      tfidf_rows(job.runner(), options_, models, format, job.results());
    }
    if (const uint64_t dropped = job.runner().totals()[counter::kDroppedTerms]; dropped != 0) {
      job.note(
          fmt::format("Left out {} {}", format_count(dropped, "term"),
                      model ? "that the model lacks" : "by --min-df, --max-df or --max-features"));
    }
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  void settle_options(const std::optional<TfidfModel>& model) {
    TfidfSettings& settings = options_.settings;
    if (model) {
      settings = model->settings();
      analysis_.require_same(settings.analysis, model_);
      if (ngrams_.value_or(settings.ngrams) != settings.ngrams || options_.limits != TermLimits() ||
          !save_model_.empty()) {
        throw Error(
            "--model fixes the terms: leave out --ngrams, --min-df, --max-df, --max-features "
            "and --save-model");
      }
    } else {
      settings = {analysis_.options(), ngrams_.value_or(NgramRange()), {}};
    }
    Weighting& weighting = settings.weighting;
    weighting = {tf_.value_or(weighting.tf), idf_.value_or(weighting.idf),
                 norm_.value_or(weighting.norm), k1_.value_or(weighting.k1),
                 b_.value_or(weighting.b)};
    input_.require_utf8 = reads_unicode(settings.analysis.tokenizer);
  }

  InputOptions input_;
  AnalysisFlags analysis_{"none"};
  JobFlags job_;
  TfidfOptions options_;
  std::string model_;
  std::string save_model_;
  // Unset, these are the model's or the defaults.
  std::optional<NgramRange> ngrams_;
  std::optional<Tf> tf_;
  std::optional<Idf> idf_;
  std::optional<Norm> norm_;
  std::optional<double> k1_;
  std::optional<double> b_;
};

const Registration kTfidf({
    .place = 10,
    .name = "tfidf",
    .summary = "TF-IDF weight of each term in each document",
    .examples =
        "thresher tfidf articles/\n"
        "thresher tfidf docs.jsonl --min-df 2 --ngrams 1-2 -o weights.npz   # or .mtx\n"
        "thresher tfidf train.jsonl --preset sklearn --save-model train.tfidf -o train.npz\n"
        "thresher tfidf new.jsonl --model train.tfidf -o new.npz\n"
        "thresher tfidf corpus.avro --preset hadoop -o weights.txt",
    .make = make_command<TfidfCommand>,
});

}  // namespace
}  // namespace thresher
