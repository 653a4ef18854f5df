#include "server/http_server.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <thread>
#include <vector>

#include "base/machine.h"
#include "live/pause.h"
#include "server/connection_table.h"
#include "server/exchange.h"

namespace thresher {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;

asio::ip::address parse_address(const std::string& text, error_code& fault) {
  return asio::ip::make_address(text == "localhost" ? "127.0.0.1" : text, fault);
}

// Takes all the descriptors that the process may have, and leaves some for the parts.
size_t most_connections() {
  constexpr rlim_t kMost = 10'000;
  constexpr rlim_t kSpare = 64;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit raised{std::max(files.rlim_cur, std::min(files.rlim_max, kMost + kSpare)),
                      files.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) files = raised;
  return std::min(kMost, files.rlim_cur - std::min(kSpare, files.rlim_cur / 2));
}

// Moves an Exchange's bytes. It waits for one thing at a time, so it needs no strand, and it ends
// when it waits for nothing.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, ConnectionTable& table, HttpHandler& handler)
      : socket_(std::move(socket)), exchange_(table, socket_.native_handle(), handler) {
    socket_.set_option(tcp::no_delay(true));
    socket_.non_blocking(true);
  }

  void advance() {
    while (true) {
      switch (exchange_.next()) {
        case Exchange::Step::kRead:
          read();
          return;
        case Exchange::Step::kWrite:
          if (!write()) return;
          break;
        case Exchange::Step::kYield:
          asio::post(socket_.get_executor(), [self = shared_from_this()] { self->advance(); });
          return;
        case Exchange::Step::kEndWriting:
          ::shutdown(socket_.native_handle(), SHUT_WR);
          break;
        case Exchange::Step::kClose:
          return;
      }
    }
  }

 private:
  void read() {
    const std::span<char> room = exchange_.room();
    socket_.async_read_some(asio::buffer(room.data(), room.size()),
                            [self = shared_from_this()](const error_code& /*fault*/, size_t size) {
                              self->exchange_.received(size);
                              self->advance();
                            });
  }

  // True if some was written at once, as nearly always all of it is.
  bool write() {
    const auto [head, body] = exchange_.unsent();
    const std::array<asio::const_buffer, 2> pieces = {asio::buffer(head.data(), head.size()),
                                                      asio::buffer(body.data(), body.size())};
    error_code fault;
    exchange_.sent(socket_.write_some(pieces, fault));
    if (fault == asio::error::would_block) {
      socket_.async_write_some(pieces,
                               [self = shared_from_this()](const error_code& late, size_t size) {
                                 self->exchange_.sent(size);
                                 if (!late) self->advance();
                               });
    }
    return !fault;
  }

  Socket socket_;
  Exchange exchange_;
};

}  // namespace

bool is_loopback(const std::string& address) {
  error_code fault;
  return parse_address(address, fault).is_loopback() && !fault;
}

class HttpServer::Listener {
 public:
  explicit Listener(const HttpOptions& options)
      : threads_(options.threads != 0 ? options.threads : std::max<size_t>(available_cores(), 4)),
        table_({.connections = most_connections(),
                .transfer = options.timeout,
                .idle = 10 * options.timeout,
                .memory = 256 * kMiB}) {
    error_code fault;
    const tcp::endpoint wanted(parse_address(options.address, fault), options.port);
    if (fault) throw Error("'{}' is not an IP address; give one such as 0.0.0.0", options.address);
    try {
      acceptor_.open(wanted.protocol());
      // That allows a quick restart. Unlike SO_REUSEPORT, it does not let two servers share a port.
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      acceptor_.bind(wanted);
      acceptor_.listen();
    } catch (const boost::system::system_error& failure) {
      throw Error("cannot listen on port {} of {}: {}; see --port and --host", options.port,
                  options.address, failure.code().message());
    }
    endpoint_ = acceptor_.local_endpoint();
  }

  const tcp::endpoint& endpoint() const { return endpoint_; }
  const ConnectionTable& table() const { return table_; }

  void run(HttpHandler& handler, const std::stop_token& stop) {
    accept(handler);
    std::vector<std::jthread> threads;
    try {
      while (threads.size() < threads_) threads.emplace_back([this] { work(); });
    } catch (const std::system_error& failure) {
      context_.stop();
      throw Error("cannot start {} threads: {}; lower --threads", threads_, failure.what());
    }
    while (pause(stop, 100ms)) table_.sweep();

    table_.wind_down();
    asio::post(strand_, [this] { acceptor_.close(); });
    while (!context_.stopped()) {
      table_.sweep();
      std::this_thread::sleep_for(5ms);
    }
  }

 private:
  void work() {
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // A connection could not get memory or set up its socket. It has been closed.
      }
    }
  }

  void accept(HttpHandler& handler) {
    if (!acceptor_.is_open()) return;
    const auto take = [this, &handler](const error_code& fault, Socket socket) {
      if (!fault) {
        accept(handler);
        std::make_shared<Connection>(std::move(socket), table_, handler)->advance();
        return;
      }
      // The system is short of descriptors or memory, which trying again at once would not cure.
      rest_.expires_after(20ms);
      rest_.async_wait([this, &handler](const error_code& /*fault*/) { accept(handler); });
    };
    acceptor_.async_accept(context_.get_executor(), take);
  }

  size_t threads_;
  ConnectionTable table_;  // It outlives the connections, which the context holds.
  asio::io_context context_;
  asio::strand<Executor> strand_{context_.get_executor()};
  asio::basic_socket_acceptor<tcp, asio::strand<Executor>> acceptor_{strand_};
  asio::steady_timer::rebind_executor<asio::strand<Executor>>::other rest_{strand_};
  tcp::endpoint endpoint_;
};

HttpServer::HttpServer(const HttpOptions& options)
    : listener_(std::make_unique<Listener>(options)) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  const tcp::endpoint& endpoint = listener_->endpoint();
  const std::string address = endpoint.address().to_string();
  return fmt::format("http://{}:{}/", endpoint.address().is_v6() ? '[' + address + ']' : address,
                     endpoint.port());
}

size_t HttpServer::connections() const { return listener_->table().size(); }

void HttpServer::run(HttpHandler& handler, const std::stop_token& stop) {
  listener_->run(handler, stop);
}

}  // namespace thresher
