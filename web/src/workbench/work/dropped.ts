// A dropped file: what it is, and its text.
import {Refusal, engines, jsonOf} from '../engine/client';
import type {Reply, Request, TextFile} from '../engine/protocol';
import type {Identity} from '../engine/replies';
import type {Given, Named} from './work';

const AT = 'dropped';

export type Role = Identity['role'] | Given | 'original';

export type Dropped = Named & Omit<Identity, 'role'> & {role: Role};

/** The folder's name is the page's own, so messages leave it out. */
async function askOf(file: Named, request: Omit<Request, 'blobs'>): Promise<Reply> {
  const reply = await engines.quick.run({...request, blobs: {at: AT, list: [file]}});
  if (reply.status === 2) throw new Refusal(reply.err.replaceAll(`${AT}/`, '').trim());
  return reply;
}

export async function identify(file: Named): Promise<Dropped> {
  return {...file, ...jsonOf<Identity>(await askOf(file, {words: ['identify', `${AT}/${file.name}`]}))};
}

export async function decode(file: Named): Promise<TextFile> {
  const [text] = (await askOf(file, {words: [], collect: [`${AT}/${file.name}`]})).collected.values();
  if (!text) throw new Refusal(`${file.name} cannot be read.`);
  return text;
}

/** What the program says if the file is given as CONF, such as that it is a Fair Scheduler's. */
export function complaintOf(file: Named): Promise<string> {
  return askOf(file, {words: ['check', `${AT}/${file.name}`]}).then(
    () => '',
    (error: Error) => error.message.split('\n')[0] ?? '',
  );
}
