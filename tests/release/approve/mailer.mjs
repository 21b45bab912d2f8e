export default async () => "sent";
