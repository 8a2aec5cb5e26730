import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { startProxy } from '../engine/loopback.ts';
import { expect, test } from './fixtures.ts';
import { screenOf } from './screen.ts';

// Elsewhere, a test could add a certificate only by changing the computer's own store.
if (process.platform === 'linux') {
  test('G1 HTTPS goes through https_proxy, and only to a certificate that the system trusts', async ({
    pleat,
    sim,
  }) => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem
      -subj /CN=simulator.test -addext subjectAltName=DNS:simulator.test`;
    execFileSync('openssl', request.split(/\s+/), { cwd: pleat.dataFolder, stdio: 'ignore' });
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(pleat.dataFolder, name));
    const front = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) => {
      const onward = connect(Number(new URL(sim.origin).port), '127.0.0.1').on('error', () => socket.destroy());
      socket
        .on('error', () => onward.destroy())
        .pipe(onward)
        .pipe(socket);
    });
    await once(front.unref().listen(0, '127.0.0.1'), 'listening');
    const proxy = await startProxy({ 'simulator.test:443': (front.address() as AddressInfo).port });
    const env = { OPENAI_BASE_URL: 'https://simulator.test/v1', https_proxy: proxy.host };

    const page = await pleat.start({ env });
    await screenOf(page).send('Hello');
    await expect(page.getByRole('alert')).toContainText(`through the proxy ${proxy.host}, set in https_proxy`);
    await expect(page.getByRole('alert')).toContainText('self-signed certificate');
    expect(sim.requests).toEqual([]);

    await screenOf(await pleat.restart({ env: { ...env, SSL_CERT_FILE: cert } })).say('Trusted');
    proxy.close();
    front.close();
  });
}
