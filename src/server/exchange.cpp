#include "server/exchange.h"

#include <algorithm>
#include <cstring>

namespace thresher {

using Phase = ConnectionTable::Phase;

Exchange::Step Exchange::next() {
  if (sent_ < head_.size() + body_.size()) return Step::kWrite;
  if (state_ == State::kResponding) return end_response();
  if (state_ == State::kDraining) {
    parsed_ = input_.size();
    return has_ended_ || seat_.is_cut() ? Step::kClose : Step::kRead;
  }
  try {
    return read_request();
  } catch (const HttpError& error) {
    started_ = ServerClock::now();
    response_.refuse(error);
    return respond(false);
  }
}

std::span<char> Exchange::room() {
  const size_t left = input_.size() - parsed_;
  if (left != 0 && parsed_ != 0) std::memmove(input_.data(), &input_[parsed_], left);
  parsed_ = 0;
  const bool expects_much = reader_.has_head() || state_ == State::kDraining;
  input_.reserve(left + (expects_much ? 32 * kKiB : 4 * kKiB));
  input_.resize(left);
  return {input_.end(), input_.capacity() - left};
}

void Exchange::received(size_t size) {
  input_.extend(size);
  has_ended_ = size == 0;
}

std::pair<std::string_view, std::string_view> Exchange::unsent() const {
  const size_t of_head = std::min(sent_, head_.size());
  return {view(head_).substr(of_head), body_.substr(sent_ - of_head)};
}

Exchange::Step Exchange::read_request() {
  if (parsed_ != input_.size() && seat_.phase() == Phase::kIdle) {
    seat_.enter(Phase::kReading, ServerClock::now());
  }
  for (size_t taken = 1; taken != 0 && parsed_ != input_.size() && !reader_.is_done();) {
    const bool had_head = reader_.has_head();
    parsed_ += taken = reader_.read(view(input_).substr(parsed_));
    if (had_head || !reader_.has_head()) continue;
    handler_.admit(reader_.request());
    if (!reader_.is_done() && reader_.expects_continue()) {
      head_.append(std::string_view("HTTP/1.1 100 Continue\r\n\r\n"));
      return Step::kWrite;
    }
  }
  hold(reader_.request().body.size());
  if (reader_.is_done()) {
    answer();
    return respond(reader_.keeps_alive() && !table_.is_winding_down());
  }
  if (seat_.is_cut() && seat_.phase() == Phase::kReading) {
    throw HttpError(HttpStatus::kRequestTimeout, "the request took too long to arrive");
  }
  return has_ended_ ? Step::kClose : Step::kRead;
}

void Exchange::hold(size_t bytes) {
  if (seat_.hold(bytes)) return;
  throw HttpError::passing("too many large requests are under way; try again");
}

void Exchange::answer() {
  started_ = ServerClock::now();
  seat_.enter(Phase::kWorking, started_);
  try {
    handler_.answer(reader_.request(), started_ + table_.limits().transfer, response_);
    hold(response_.body.size());
  } catch (const HttpError& error) {
    response_.refuse(error);
  }
}

Exchange::Step Exchange::respond(bool keep_alive) {
  const ServerClock::time_point now = ServerClock::now();
  seat_.enter(Phase::kWriting, now);
  handler_.record(reader_.request().path, response_.status, now - started_);
  state_ = State::kResponding;
  keep_alive_ = keep_alive;
  response_.put_head(head_, keep_alive);
  if (reader_.request().method != "HEAD") body_ = view(response_.body);
  reader_.reset();
  seat_.hold(body_.size());
  return Step::kWrite;
}

Exchange::Step Exchange::end_response() {
  const bool was_refused = response_.status != HttpStatus::kOk;
  head_.clear();
  body_ = {};
  sent_ = 0;
  if (response_.body.memory() > ConnectionTable::kSmallMessage) response_ = {};
  response_.clear();
  seat_.hold(0);
  const bool has_more = parsed_ != input_.size();
  if (keep_alive_) {
    state_ = State::kReading;
    seat_.enter(Phase::kIdle, ServerClock::now());
    return has_more ? Step::kYield : Step::kRead;
  }
  if (!was_refused && !has_more) return Step::kClose;
  // Closing with bytes unread would reset the connection, and the client might lose the response.
  state_ = State::kDraining;
  return Step::kEndWriting;
}

}  // namespace thresher
