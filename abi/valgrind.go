package main

import (
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
)

// accessKinds are memcheck's complaints about the library's own instructions.
const accessKinds = "Addr1 Addr2 Addr4 Addr8 Addr16 Addr32 Value1 Value2 Value4 Value8 Value16 Cond"

// systemArguments are, in valgrind's names, the pointers in the system calls that the
// library can make. Any of them may lie on a goroutine's stack, and a suppression takes no pattern.
const systemArguments = `
	read(buf) write(buf) readv(vector) readv(vector[...]) writev(vector) writev(vector[...])
	pread64(buf) pwrite64(buf) vmsplice(iov) vmsplice(iov[...]) splice(off_in) splice(off_out) pipe2(filedes)
	process_vm_readv(lvec) process_vm_readv(lvec[...]) process_vm_readv(rvec)
	process_vm_writev(lvec) process_vm_writev(lvec[...]) process_vm_writev(rvec)

	openat(filename) fstat(buf) fstatat(buf) fstatat(file_name) fstatfs(buf)
	faccessat(pathname) faccessat2(pathname) fchmodat(path) mkdirat(pathname) unlinkat(pathname)
	renameat(oldpath) renameat(newpath) readlinkat(path) readlinkat(buf) getdents64(dirp) getcwd(buf) memfd_create(uname)
	fcntl(lock) fcntl(lock->l_type) fcntl(lock->l_whence) fcntl(lock->l_start) fcntl(lock->l_len) fcntl(lock->l_pid)

	socketcall.accept(addr) socketcall.accept(addrlen_in) socketcall.socketpair(sv)
	socketcall.getsockname(name) socketcall.getsockname(namelen_in) socketcall.getpeername(name) socketcall.getpeername(namelen_in)
	socketcall.getsockopt(optval) socketcall.getsockopt(optlen) socketcall.setsockopt(optval)
	socketcall.sendto(msg) socketcall.recvfrom(buf) socketcall.recvfrom(from) socketcall.recvfrom(fromlen_in)
	sendmsg(msg) sendmsg(msg.msg_name) sendmsg(msg.msg_iov) sendmsg(msg.msg_iov[0]) sendmsg(msg.msg_iov[1]) sendmsg(msg.msg_control)
	recvmsg(msg) recvmsg(msg.msg_name) recvmsg(msg.msg_iov) recvmsg(msg.msg_iov[0]) recvmsg(msg.msg_control)

	epoll_ctl(event) epoll_wait(events) epoll_pwait(events) poll(ufds.fd) poll(ufds.events) poll(ufds.revents)
	ppoll(ufds.fd) ppoll(ufds.events) ppoll(ufds.revents) ppoll(tsp) futex(futex) futex(timeout) nanosleep(req) clock_gettime(tp)

	getrandom(buf) uname(buf) getrusage(usage) prlimit64(new_rlim) prlimit64(old_rlim) mincore(vec)
	getcpu(cpu) getcpu(node) sched_getaffinity(mask) sched_setaffinity(mask)
	rt_sigprocmask(set) rt_sigprocmask(oldset) sigaltstack(ss) sigaltstack(oss) wait4(status) wait4(rusage) sys_waitid(infop)`

// addressFields are those of socket addresses, which valgrind names one by one.
const addressFields = "sa_family sun_path sin_port sin_addr sin6_port sin6_flowinfo sin6_addr sin6_scope_id nl_pid nl_groups"

// suppressions returns a file for memcheck, which cannot follow Go's stacks and heap.
func suppressions() []byte {
	file := []byte("# These hide only what happens inside " + cabi.Core + `. "mpirun-go --abi" passes them to valgrind.` + "\n")
	add := func(lines ...string) {
		file = fmt.Appendf(file, "{\n   ompi-go\n   Memcheck:%s\n   obj:*/%s\n}\n", strings.Join(lines, "\n   "), cabi.Core)
	}
	for kind := range strings.FieldsSeq(accessKinds) {
		add(kind)
	}
	for argument := range strings.FieldsSeq(systemArguments) {
		add("Param", argument)
	}
	for field := range strings.FieldsSeq(addressFields) {
		for _, address := range []string{"bind(my_addr", "connect(serv_addr", "sendto(to"} {
			add("Param", "socketcall."+address+"."+field+")")
		}
	}
	add("Leak", "match-leak-kinds: possible", "fun:calloc", "...", "fun:pthread_create*")
	return file
}
