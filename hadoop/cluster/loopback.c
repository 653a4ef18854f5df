// Loaded into the test cluster's processes, this makes a server that asks for every address listen
// on loopback alone. Hadoop has no setting for its shuffle service or its application masters.
#define _GNU_SOURCE
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int socket, __CONST_SOCKADDR_ARG wanted, socklen_t length) {
  const struct sockaddr_in* address = wanted.__sockaddr_in__;
  struct sockaddr_in local;
  if (length >= sizeof local && address->sin_family == AF_INET &&
      address->sin_addr.s_addr == htonl(INADDR_ANY)) {
    local = *address;
    local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address = &local;
  }
  return (int)syscall(SYS_bind, socket, address, length);
}
