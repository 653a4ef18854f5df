#include "catalog/sample.h"

#include "base/encoding.h"

namespace thresher {
namespace {

// The place within a stretch varies, so that no period of the input can bias the sample.
bool is_sampled(uint64_t row, uint64_t rows) {
  if (rows <= ImageSample::kSize) return true;
  const auto first_row = [rows](uint64_t stretch) {
    return ((stretch * rows) + ImageSample::kSize - 1) / ImageSample::kSize;
  };
  const uint64_t stretch = row * ImageSample::kSize / rows;
  const uint64_t begin = first_row(stretch);
  const uint64_t scrambled = (stretch * stretch * 0x9E3779B97F4A7C15) >> 32;
  return row == begin + (scrambled % (first_row(stretch + 1) - begin));
}

// Takes a row and the bytes of its image for each sampled document, whole in each write.
class SampleSink final : public Sink {
 public:
  explicit SampleSink(ImageSample& sample) : sample_(sample) {}

  void write(std::string_view bytes) override {
    for (ByteReader reader(bytes); !reader.empty();) {
      sample_.rows.push_back(reader.varint());
      for (ByteReader image(reader.string()); !image.empty();) {
        sample_.images.add(image.fixed<Feature>());
      }
      sample_.images.end_image();
    }
  }

 private:
  ImageSample& sample_;
};

}  // namespace

ImageSample::ImageSample(Runner& runner, const CountedCorpus& corpus) {
  SampleSink sink(*this);
  visit_batches(runner, corpus, {&sink}, [&corpus](const WeightedBatch& batch, Task& task) {
    Images found;
    for (size_t document = 0; document < batch.documents(); ++document) {
      const uint64_t row = batch.first_row() + document;
      if (!is_sampled(row, corpus.shape.rows)) continue;
      found.add_document(batch, document);
      const std::span<const Feature> image = found[found.size() - 1];
      if (image.empty()) continue;
      put_varint(task.output(0), row);
      put_string(task.output(0), bytes_of(image));
    }
  });
}

}  // namespace thresher
