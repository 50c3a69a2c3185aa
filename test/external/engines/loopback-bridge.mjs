// Runs a program, and meanwhile forwards a loopback port to a Unix socket.
import { spawn } from 'node:child_process';
import net from 'node:net';
import process from 'node:process';

const [port, socket, program, ...args] = process.argv.slice(2);

net
  .createServer((client) => {
    const server = net.connect(socket);
    client.on('error', () => server.destroy());
    server.on('error', () => client.destroy());
    client.pipe(server).pipe(client);
  })
  .listen(Number(port), '127.0.0.1', () => {
    spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
  });
